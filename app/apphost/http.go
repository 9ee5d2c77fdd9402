package apphost

import (
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// maxBody limits a message from the view.
const maxBody = 8 << 20

//go:embed web/*.html web/*.css web/*.js
var web embed.FS

// guard serves routes below a secret path, and only to pages of the same origin.
// endpoint.OriginProblem would not do, since it allows other loopback origins, and the view has one.
func guard(secretPath string, routes http.Handler) http.Handler {
	routes = http.StripPrefix(secretPath[:len(secretPath)-1], routes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		address := r.Context().Value(http.LocalAddrContextKey).(net.Addr).String()
		origin := r.Header.Get("Origin")
		isOurOrigin := origin == "http://"+address || origin == "" && r.Method == http.MethodGet
		start := r.URL.Path[:min(len(r.URL.Path), len(secretPath))]
		switch {
		case r.Host != address || !isOurOrigin:
			http.Error(w, "The request has the wrong Host or Origin.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(start), []byte(secretPath)) == 0:
			http.NotFound(w, r)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			routes.ServeHTTP(w, r)
		}
	})
}

func (h *Host) pageRoutes() http.Handler {
	policy := "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'; " +
		"frame-ancestors 'none'; frame-src " + originOf(h.sandboxPort)
	routes := http.NewServeMux()
	for pattern, file := range map[string]string{"{$}": "host.html", "host.css": "host.css", "host.js": "host.js"} {
		routes.HandleFunc("GET /"+pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			http.ServeFileFS(w, r, web, "web/"+file)
		})
	}
	routes.HandleFunc("GET /events", h.serveEvents)
	routes.HandleFunc("POST /message", h.serveMessage)
	routes.HandleFunc("POST /control", h.serveControl)
	return routes
}

func (h *Host) sandboxRoutes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", h.serveSandbox)
	routes.HandleFunc("GET /sandbox.js", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, web, "web/sandbox.js")
	})
	return routes
}

// serveSandbox sends the view's policy as a header, which the view inherits and cannot remove.
func (h *Host) serveSandbox(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	current := h.view
	h.mu.Unlock()
	if current == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Security-Policy", current.CSP.Policy()+"; frame-ancestors "+originOf(h.pagePort))
	http.ServeFileFS(w, r, web, "web/sandbox.html")
}

// serveEvents makes the tab that asks the only one that is connected.
func (h *Host) serveEvents(w http.ResponseWriter, r *http.Request) {
	tab := &page{events: make(chan []byte, maxQueuedEvents)}
	h.mu.Lock()
	if h.closed {
		h.mu.Unlock()
		return
	}
	h.dropPage("The app is now open in another tab.")
	h.page = tab
	h.changeDisplay(display{Theme: theme(r.URL.Query().Get("theme"))})
	h.mount()
	h.mu.Unlock()
	defer h.leave(tab)

	w.Header().Set("Content-Type", "text/event-stream")
	for {
		select {
		case <-r.Context().Done():
			return
		case data, open := <-tab.events:
			if !open {
				return
			}
			tab.queuedBytes.Add(-int64(len(data)))
			_, err := fmt.Fprintf(w, "data: %s\n\n", data)
			if errors.Join(err, http.NewResponseController(w).Flush()) != nil {
				return
			}
		}
	}
}

func (h *Host) leave(tab *page) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.page == tab {
		h.dropPage("The connection was lost.")
	}
}

func (h *Host) serveMessage(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.view == nil || strconv.Itoa(h.view.number) != r.URL.Query().Get("view"):
		w.WriteHeader(http.StatusGone)
	case tooLarge:
		h.report(invalidMessage("it is larger than " + human.Size(maxBody)))
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	case err == nil:
		h.receive(h.view, body)
	}
}

// control is what the user did on the host page.
type control struct {
	Display display `json:"display"`
	Reload  bool    `json:"reload"`
	// LinkOpened is set when the user has opened or dismissed the view's link.
	LinkOpened *bool `json:"linkOpened"`
}

func (h *Host) serveControl(w http.ResponseWriter, r *http.Request) {
	var asked control
	body, err := io.ReadAll(r.Body)
	if err != nil || rawjson.Decode(body, &asked) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	if asked.Reload {
		h.askToReload()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if asked.LinkOpened != nil && h.view != nil {
		h.settleLink(h.view, *asked.LinkOpened)
	}
	h.changeDisplay(asked.Display)
}
