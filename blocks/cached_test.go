package blocks

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"
)

// notCached are the fields that a scan leaves empty, or that are read back from another.
var notCached = []string{"Page.Rev", "Page.Drawing", "Page.DrawingSum", "Page.Unread", "Page.AlsoAt", "Page.static", "Block.Page", "Block.Cites", "Block.restedOn", "Page.Unnamed"}

// fill gives everything within v a value of its own.
func fill(t *testing.T, v reflect.Value, next *int) {
	*next++
	switch v.Kind() {
	case reflect.String:
		v.SetString(fmt.Sprint("value ", *next))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(int64(*next))
	case reflect.Uint8, reflect.Uint32, reflect.Uint64:
		v.SetUint(uint64(*next%250 + 1))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), next)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(t, v.Index(0), next)
		fill(t, v.Index(1), next)
	case reflect.Array:
		for i := range v.Len() {
			fill(t, v.Index(i), next)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !slices.Contains(notCached, v.Type().Name()+"."+field.Name) {
				fill(t, reflect.NewAt(field.Type, unsafe.Pointer(value.UnsafeAddr())).Elem(), next)
			}
		}
	default:
		t.Fatalf("teach this test to fill a %s", v.Type())
	}
}

func keepsEveryField[T comparable](t *testing.T, code func(*codec, *T)) {
	var list []T
	fill(t, reflect.ValueOf(&list).Elem(), new(int))
	list = append(list, *new(T)) // which must keep nothing of the one before
	if again := slices.Collect(unpack(pack(list, code), code)); !slices.Equal(list, again) {
		t.Errorf("packed %+v, and got back %+v", list, again)
	}
}

func TestPackedListsKeepEveryField(t *testing.T) {
	keepsEveryField(t, new(Page).codeLink)
	keepsEveryField(t, codeMention)
	keepsEveryField(t, codeWhereabouts)
}

func TestTheCacheKeepsEveryField(t *testing.T) {
	var page *Page
	fill(t, reflect.ValueOf(&page).Elem(), new(int))
	for _, b := range page.Blocks {
		b.Page = page.Path
	}
	data := string(page.AppendCached(nil))
	again, err := ReadCached(data)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(page, again, cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
		t.Errorf("add these fields to the codec in cached.go, or to notCached:\n%s", diff)
	}
	for end := range len(data) {
		if _, err := ReadCached(data[:end]); err == nil {
			t.Fatalf("the first %d of %d bytes are taken for a page", end, len(data))
		}
	}
}
