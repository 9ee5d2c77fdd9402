package views

import (
	"errors"
	"runtime"
	"sync"

	"github.com/sqweek/dialog"
)

// fileChooser asks the user for a file.
type fileChooser interface {
	// choose asks for a file to open, or with saveAs for a file to save under that suggested name.
	// It calls chosen from any goroutine, with "" if the user cancels.
	choose(title, saveAs string, chosen func(path string, err error))
}

// nativeFiles shows the system's dialogs, which must all come from one thread.
// On macOS the library moves each to the main thread itself, so the window does not redraw meanwhile.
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
func (w *window) chooseFile(title, saveAs string, use func(path string)) {
	if w.choosingFile {
		return
	}
	w.choosingFile = true
	w.status.refresh()
	w.files.choose(title, saveAs, func(path string, err error) {
		w.post(func() {
			w.choosingFile = false
			if err != nil {
				w.app.UI.Report("Could not show the file dialog", err)
			} else if path != "" {
				use(path)
			}
			w.status.refresh()
		})
	})
}

func (w *window) saveBytes(fileName string, content []byte) {
	w.chooseFile("Save content", fileName, func(path string) { w.app.SaveFile(path, content) })
}

// loadText reads a file that the user chooses.
func (w *window) loadText(use func(text string)) {
	w.chooseFile("Load from file", "", func(path string) { w.app.LoadText(path, use) })
}
