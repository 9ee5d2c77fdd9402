package views

import (
	"errors"
	"runtime"
	"sync"

	"github.com/sqweek/dialog"
)

// fileChooser asks the user for a file. It calls chosen from any goroutine, with "" if there is none.
type fileChooser interface {
	// choose asks for a file to open, or for one to save under a suggested name.
	choose(title, saveAs string, chosen func(path string, err error))
}

// nativeFiles shows the system's dialogs, which must all come from one thread.
type nativeFiles struct {
	start    sync.Once
	requests chan func()
}

func (n *nativeFiles) choose(title, saveAs string, chosen func(string, error)) {
	n.start.Do(func() {
		n.requests = make(chan func(), 1)
		go func() {
			runtime.LockOSThread()
			for show := range n.requests {
				show()
			}
		}()
	})
	n.requests <- func() {
		show := dialog.File().Title(title).Load
		if saveAs != "" {
			show = dialog.File().Title(title).SetStartFile(saveAs).Save
		}
		path, err := show()
		if errors.Is(err, dialog.ErrCancelled) {
			err = nil
		}
		chosen(path, err)
	}
}

// chooseFile shows one dialog at a time, since a second would crash the process.
func (w *window) chooseFile(title, saveAs string, then func(path string)) {
	if w.choosing {
		return
	}
	w.choosing = true
	w.status.refresh()
	w.files.choose(title, saveAs, func(path string, err error) {
		w.post(func() {
			if w.choosing = false; err != nil {
				w.app.Report("No file could be chosen", err)
			} else if path != "" {
				then(path)
			}
			w.status.refresh()
		})
	})
}

func (w *window) openCapture() { w.chooseFile("Open a capture", "", w.app.OpenCapture) }

func (w *window) saveCapture() {
	if server := w.app.Current; server != nil {
		w.chooseFile("Save the capture", "capture.jsonl", func(path string) { w.app.SaveCapture(server, path) })
	}
}

func (w *window) saveBytes(name string, content []byte) {
	w.chooseFile("Save the content", name, func(path string) { w.app.Save(path, content) })
}

// loadText reads a file that the user chooses.
func (w *window) loadText(then func(text string)) {
	w.chooseFile("Load from a file", "", func(path string) { w.app.LoadText(path, then) })
}
