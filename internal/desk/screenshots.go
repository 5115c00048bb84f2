package desk

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
)

// A remarkView is a comment, with its pasted images.
type remarkView struct {
	bot.Remark
	Screenshots []string // their addresses at the desk
}

func remarkViews(c *bot.Conversation) (list []remarkView) {
	for i, r := range c.Remarks {
		v := remarkView{Remark: r}
		for _, pasted := range bot.Screenshots(&c.Comments[i]) {
			v.Screenshots = append(v.Screenshots, address("screenshot", url.Values{"thread": {strconv.Itoa(c.Number)}, "address": {pasted}}))
		}
		list = append(list, v)
	}
	return list
}

// serveScreenshot passes on an image that was pasted into a thread, since only the maintainer's
// login can get it from GitHub. It passes on nothing else, and nothing that could run.
func (d *desk) serveScreenshot(w http.ResponseWriter, r *http.Request) {
	data, err := d.screenshot(r.Context(), form{r.URL.Query()})
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", http.DetectContentType(data))
	w.Header().Set("Cache-Control", "private, max-age=86400")
	_, _ = w.Write(data)
}

func (d *desk) screenshot(ctx context.Context, f form) ([]byte, error) {
	p, err := d.read(ctx, false)
	if err != nil {
		return nil, err
	}
	t := p.ThreadState(f.thread())
	pasted := f.Get("address")
	if t == nil {
		return nil, errors.New("there is no such thread")
	}
	at := slices.IndexFunc(t.Comments, func(c threads.Comment) bool { return slices.Contains(bot.Screenshots(&c), pasted) })
	if at < 0 {
		return nil, errors.New("the thread has no such image")
	}
	data, err := bot.Screenshot(ctx, p.Config, t.Number, &t.Comments[at], pasted)
	if err == nil && !strings.HasPrefix(http.DetectContentType(data), "image/") {
		return nil, errors.New("the file is no photo or screenshot")
	}
	return data, err
}
