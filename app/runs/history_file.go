package runs

import (
	"time"

	"mcploupe/app/problem"
	"mcploupe/app/request"
	"mcploupe/app/settings"
	"mcploupe/app/workspace"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// save adds a finished run to the history on disk, without its credentials.
func (h *History) save(run *Run, result rawjson.Value) {
	if h.key == "" {
		return
	}
	server := h.runner.settings
	saved := workspace.Run{Started: run.Started, TookNS: int64(run.Took), Request: run.Request}
	if failure := run.Problem; failure != nil {
		saved.Problem = &workspace.Failure{
			Kind:     failure.Kind,
			Title:    failure.Title,
			Detail:   failure.Detail,
			Reason:   failure.Reason,
			Hint:     failure.Hint,
			Evidence: failure.Evidence,
		}
	} else {
		saved.Facts = run.Result.Facts
	}
	server.Write(func() error {
		arguments, argumentSecrets := settings.WithoutSecrets(string(saved.Request.Arguments), server.Secrets)
		saved.Request.Name = server.Secrets.Text(saved.Request.Name)
		saved.Request.Arguments = nil
		if rawjson.Valid([]byte(arguments)) {
			saved.Request.Arguments = rawjson.Value(arguments)
		}
		masked := secret.NewSet(argumentSecrets).Bytes(server.Secrets.Bytes(result))
		if err := server.Folder.SaveRun(h.key, saved, masked); err != nil {
			return err
		}
		h.runner.ui.Post(func() { run.file = server.Folder.RunPath(h.key, run.Started) })
		return nil
	})
}

// Load reads the runs of earlier starts, once, and puts them before the runs of this start.
func (h *History) Load() {
	if h.loaded || h.key == "" {
		return
	}
	h.loaded = true
	server := h.runner.settings
	read := func() ([]workspace.Run, error) { return server.Folder.LoadRuns(h.key) }
	settings.Read(server, read, func(saved []workspace.Run, err error) {
		if err != nil {
			h.runner.ui.Announce(human.Line("Skipped in the history: "+err.Error(), 300))
		}
		h.prepend(saved)
	})
}

func (h *History) prepend(saved []workspace.Run) {
	for _, run := range h.All {
		run.Number += len(saved)
	}
	earlier := make([]*Run, len(saved))
	for i, run := range saved {
		earlier[i] = h.restore(run, i+1)
	}
	h.count += len(saved)
	h.All = append(earlier, h.All...)
	h.trim()
	if h.Shown == nil && len(saved) > 0 {
		h.Show(h.All[len(h.All)-1])
	}
}

func (h *History) restore(saved workspace.Run, number int) *Run {
	run := &Run{
		Number:  number,
		Request: saved.Request,
		Started: saved.Started,
		Took:    time.Duration(saved.TookNS),
		history: h,
		file:    h.runner.settings.Folder.RunPath(h.key, saved.Started),
	}
	if failure := saved.Problem; failure != nil {
		run.Problem = &problem.Problem{
			Kind:     failure.Kind,
			Title:    failure.Title,
			Detail:   failure.Detail,
			Reason:   failure.Reason,
			Hint:     failure.Hint,
			Evidence: failure.Evidence,
		}
	} else {
		run.Result = &request.Result{Facts: saved.Facts, OnDisk: true}
	}
	return run
}
