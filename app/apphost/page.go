package apphost

import (
	"sync/atomic"

	"mcploupe/internal/base/rawjson"
)

const (
	maxQueuedEvents = 1024
	maxQueuedBytes  = 256 << 20
)

// page is the browser tab that is connected.
type page struct {
	events      chan []byte
	queuedBytes atomic.Int64
}

// event is what host.js is sent. One field is set.
type event struct {
	State *pageState `json:"state,omitzero"`
	// Message is JSON text for the view.
	Message string `json:"message,omitzero"`
	Note    *note  `json:"note,omitzero"`
	Height  int    `json:"height,omitzero"`
	// Ended says why the page gets no more events.
	Ended string `json:"ended,omitzero"`
}

// pageState is all that the page draws, except the notes.
type pageState struct {
	Tool     string        `json:"tool"`
	Status   string        `json:"status"`
	Theme    theme         `json:"theme"`
	Mode     displayMode   `json:"mode"`
	Modes    []displayMode `json:"modes"`
	Problems []Problem     `json:"problems"`
	// View numbers the view that is in the frame at Sandbox. It is 0 if there is none.
	View    int    `json:"view"`
	Sandbox string `json:"sandbox"`
	Allow   string `json:"allow"`
	Link    string `json:"link"`
}

// note is something that the view said for the model or the log.
type note struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// The methods below are called with the lock held.

// emit never waits. A page that is too far behind is dropped.
func (h *Host) emit(next event) {
	if h.page == nil {
		return
	}
	if !h.page.enqueue(next) {
		h.dropPage("This page fell too far behind. Reload it.")
	}
}

func (p *page) enqueue(next event) bool {
	data := rawjson.MustEncode(next)
	if len(p.events) == cap(p.events) || p.queuedBytes.Load()+int64(len(data)) > maxQueuedBytes {
		return false
	}
	p.queuedBytes.Add(int64(len(data)))
	p.events <- data
	return true
}

func (h *Host) dropPage(reason string) {
	if h.page == nil {
		return
	}
	h.page.enqueue(event{Ended: reason})
	close(h.page.events)
	h.page = nil
	h.unmount()
}

func (h *Host) publish() {
	state := pageState{
		Tool:     h.config.Tool,
		Status:   h.status,
		Theme:    h.display.Theme,
		Mode:     h.display.Mode,
		Problems: h.problems,
	}
	if v := h.view; v != nil {
		state.Modes = v.modes
		state.View = v.number
		state.Sandbox = originOf(h.sandboxPort) + h.sandboxPath
		state.Link = v.link.address
		for _, permission := range v.Permissions {
			state.Allow += permission.Feature + ";"
		}
	}
	h.emit(event{State: &state})
}

func (h *Host) setStatus(status string) {
	h.status = status
	h.publish()
}
