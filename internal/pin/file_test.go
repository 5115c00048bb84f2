package pin_test

import (
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// Whatever has become of the file, a pin is judged and can be published, and one whose text is there is current.
func FuzzFile(f *testing.F) {
	const proved = left + `|By <a href="#n2">Lemma 2</a>.`
	before, edited := siteOf(f, counted(proved, units)), siteOf(f, counted(primes, proved+" Indeed.", unitsToo))
	pins := pinAll(before)
	f.Add(pin.Marshal(pins))
	f.Add([]byte("{\"v\":1}\n{\"id\":\"memory:" + pins[0].Memory + "\",\"memory\":{\"role\":\"proof\",\"rank\":-7,\"statement\":{}}}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		records := pin.NewFile(data).Records()
		var outgoing []pin.Outgoing
		for _, p := range pins {
			p = p.WithRecords(records)
			if placed := before.Place(p); placed.Stale != pin.Current || placed.Key != p.Key {
				t.Errorf("the pin of %s is under %s, and %s", p.Key, placed.Key, placed.Stale)
			}
			outgoing = append(outgoing, pin.Outgoing{Pin: edited.Place(p)})
		}
		unlisted := func(string) (pin.Version, bool) { return pin.Version{}, false }
		pin.Marshal(edited.Publish(outgoing, pin.Branch{Records: records, Listed: unlisted}))
	})
}
