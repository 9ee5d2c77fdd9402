package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"sync"

	"mcploupe/app/home"
	"mcploupe/app/taplink"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/internal/base/human"
)

// recording is a tap's capture and listeners file.
type recording struct {
	// store is nil if the traffic cannot be recorded.
	store *capture.Store
	// register shows the capture in the window.
	register func(taplink.Info) (unregister func())
	stop     func()
}

// startRecording opens the capture, and keeps the table in step with the listeners file.
func (r *tapRun) startRecording() (recording, error) {
	homeDir, homeErr := home.Find()
	var running sync.WaitGroup
	file := &rule.File{Path: r.listeners, Table: &r.table, Logged: r.listenerLog, Optional: r.listeners == ""}
	if file.Optional && homeErr == nil {
		file.Path = filepath.Join(taplink.Folder(string(homeDir)), r.server.Fingerprint()[:12]+".json")
	}
	_, loadErr := file.Load()
	if loadErr != nil && !file.Optional {
		return recording{}, loadErr
	}

	store, err := r.createCapture(homeDir, homeErr, &running)
	r.warnOnce("cannot record traffic", err)
	if _, unreadable := errors.AsType[*fs.PathError](loadErr); unreadable {
		r.warnOnce("cannot load the listeners", loadErr)
	} else if loadErr != nil || file.Optional && !r.table.Empty() {
		r.loaded(file.Path, loadErr)
	}
	background, stopWatching := context.WithCancel(context.Background())
	running.Go(func() { file.Watch(background, func(err error) { r.loaded(file.Path, err) }) })

	stop := func() {
		r.closeCapture(store)
		stopWatching()
		running.Wait()
	}
	register := func(info taplink.Info) (unregister func()) {
		if store == nil || homeErr != nil {
			r.warnOnce("the window cannot show this tap", homeErr)
			return func() {}
		}
		info.Capture = store.Path()
		info.Listeners, _ = filepath.Abs(file.Path) // which fails only with no working folder
		return r.register(homeDir, info)
	}
	return recording{store: store, register: register, stop: stop}, nil
}

// createCapture opens the file of --capture, or else an automatic capture.
func (r *tapRun) createCapture(homeDir home.Dir, homeErr error, running *sync.WaitGroup) (*capture.Store, error) {
	if r.capturePath != "" {
		return capture.Create(r.capturePath)
	}
	if homeErr != nil {
		return nil, homeErr
	}
	defer running.Go(homeDir.Prune)
	return homeDir.NewCapture()
}

func (r *tapRun) loaded(path string, err error) {
	if err != nil {
		r.warnReloadFailed(err)
	} else {
		r.printErr(dim, "mcploupe tap: "+human.Count(len(r.table.Listeners()), "listener")+" active, from "+path+"\n")
	}
}

func (r *tapRun) register(homeDir home.Dir, info taplink.Info) (unregister func()) {
	info.Name = cmp.Or(info.Name, r.server.Name())
	info.Line = r.secrets.Text(r.server.Masked().Line())
	info.Capture, _ = filepath.Abs(info.Capture) // which fails only with no working folder
	host, err := taplink.Register(string(homeDir), info, &r.table)
	if err != nil {
		r.warnOnce("the window cannot show this tap", err)
		return func() {}
	}
	return host.Close
}
