package app

import (
	"time"

	"mcploupe/app/document"
	"mcploupe/app/problem"
	"mcploupe/app/workspace"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// largeResult is the size from which a result that is not shown stays on disk only.
const largeResult = 256 << 10

// keep adds a finished run to the history on disk.
func (r *Runs) keep(run *Run, raw rawjson.Value) {
	s := r.server
	if r.key == "" || s.folder == nil || s.closed {
		return
	}
	kept, secrets := workspace.Run{Started: run.Started, TookNS: int64(run.Took), Request: run.Request}, s.Secrets
	if failure := run.Problem; failure != nil {
		kept.Problem = &workspace.Failure{Kind: failure.Kind, Title: failure.Title, Detail: failure.Detail, Reason: failure.Reason, Hint: failure.Hint, Evidence: failure.Evidence}
	} else {
		kept.Facts = run.Result.Facts
	}
	s.app.write(func() error {
		arguments, found := withoutSecrets(string(kept.Request.Arguments), secrets)
		if kept.Request.Name = secrets.Text(kept.Request.Name); rawjson.Valid([]byte(arguments)) {
			kept.Request.Arguments = rawjson.Value(arguments)
		} else {
			kept.Request.Arguments = nil
		}
		err := s.folder.SaveRun(r.key, kept, secret.NewSet(found).Bytes(secrets.Bytes(raw)))
		if err == nil {
			s.app.mail.put(func() { run.file = s.folder.RunPath(r.key, run.Started) })
		}
		return err
	})
}

// LoadHistory puts the runs of earlier starts before those of this one.
func (r *Runs) LoadHistory() {
	s := r.server
	if r.historyLoaded || r.key == "" || s.folder == nil {
		return
	}
	r.historyLoaded = true
	var failures error
	onDisk(s.app, func() (kept []workspace.Run) {
		kept, failures = s.folder.LoadRuns(r.key)
		return kept
	}, func(kept []workspace.Run) {
		if failures != nil {
			s.app.announce(human.Line("Left out of the history: "+failures.Error(), 300))
		}
		for _, run := range r.All {
			run.Number += len(kept)
		}
		earlier := make([]*Run, len(kept))
		for i, run := range kept {
			earlier[i] = r.restored(run, i+1)
		}
		r.count, r.All = r.count+len(kept), append(earlier, r.All...)
		if r.trim(); r.Shown == nil && len(kept) > 0 {
			r.Show(r.All[len(r.All)-1])
		}
	})
}

func (r *Runs) restored(kept workspace.Run, number int) *Run {
	run := &Run{Number: number, Request: kept.Request, Started: kept.Started, Took: time.Duration(kept.TookNS), runs: r, file: r.server.folder.RunPath(r.key, kept.Started)}
	if failure := kept.Problem; failure != nil {
		run.Problem = &problem.Problem{Kind: failure.Kind, Title: failure.Title, Detail: failure.Detail, Reason: failure.Reason, Hint: failure.Hint, Evidence: failure.Evidence}
	} else {
		run.Result = &Result{Facts: kept.Facts, OnDisk: true}
	}
	return run
}

// Show shows a run, reading its result from the history if need be.
func (r *Runs) Show(run *Run) {
	if last := r.Shown; last != nil && last != run && last.file != "" && last.Result != nil && last.Result.Size > largeResult {
		last.Result = &Result{Facts: last.Result.Facts, OnDisk: true}
	}
	if r.Shown = run; run.Result != nil && run.Result.OnDisk {
		Background(r.server.app, run.reader(), func(result *Result) { run.Result = result })
	}
	r.server.app.changed()
}

// reader returns the work of getting the run's result, which can be done off the UI thread.
func (r *Run) reader() func() *Result {
	result, file, secrets := r.Result, r.file, r.runs.server.Secrets
	return func() *Result {
		if result == nil || !result.OnDisk {
			return result
		}
		raw, err := workspace.LoadResult(file)
		read := readAnswer(raw).prepare(secrets)
		if read.Facts = result.Facts; err != nil {
			read.Raw = document.Plain("This result is no longer in the history: " + err.Error())
		}
		return read
	}
}

// When is the time at which the run started, with the day if that is not today.
func (r *Run) When() string {
	if r.Started.Local().Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return r.Started.Local().Format(time.TimeOnly)
	}
	return when(r.Started.Local())
}
