// Package debugger controls a server's listeners: it switches them, edits their file, sets breakpoints
// and holds the messages that are paused.
package debugger

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"mcploupe/app/ui"
	"mcploupe/core/event/rule"
	"mcploupe/internal/base/files"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

const emptyListenersFile = "{\n  \"version\": 1,\n  \"listeners\": [\n  ]\n}\n"

// Remote is another process in which the listeners run, such as a tap.
type Remote interface {
	SetBreakpoint(listener string, on bool, condition string)
}

// Debugger has the listeners and breakpoints of one server.
type Debugger struct {
	// Paused are the messages that wait at a breakpoint, oldest first.
	Paused []*Paused
	// File is nil if the server has only its own listeners, which are traced.
	File *rule.File
	// OnPause, if set, is called when a message pauses, and its result when the message resumes.
	OnPause func() (onResume func())

	ui *ui.Thread
	// table holds the listeners, or with a remote a copy of them.
	table  *dispatch.Table
	remote Remote
	// ctx ends on Close, which resumes every paused message.
	ctx  context.Context
	stop context.CancelFunc
}

// New loads a listeners file into a table and watches it, unless its path is "".
// Remote is nil if the table is the one that runs.
func New(thread *ui.Thread, table *dispatch.Table, listenersFile string, remote Remote) *Debugger {
	d := &Debugger{ui: thread, table: table, remote: remote}
	d.ctx, d.stop = context.WithCancel(context.Background())
	if listenersFile == "" {
		return d
	}
	// What a listener logs is in its record, and so in the timeline.
	d.File = &rule.File{Path: listenersFile, Table: table, Logged: func(string, string) {}}
	_, _ = d.File.Load() // FileError reports it
	thread.Go(func() {
		d.File.Watch(d.ctx, func(error) { thread.Changed() })
	})
	return d
}

// Context ends when the debugger is closed.
func (d *Debugger) Context() context.Context { return d.ctx }

// Close resumes all paused messages, and stops watching the file.
func (d *Debugger) Close() { d.stop() }

func (d *Debugger) rules() ([]*rule.Rule, error) {
	if d.File == nil {
		return nil, nil
	}
	return d.File.Rules()
}

// FileError says what is wrong with the listeners file, or is "".
func (d *Debugger) FileError() string {
	_, err := d.rules()
	notCreatedYet := d.remote != nil && errors.Is(err, fs.ErrNotExist)
	if err == nil || notCreatedYet {
		return ""
	}
	return human.Cut(err.Error(), 400) + ". The previous listeners stay active."
}

// SetEnabled switches a listener on or off: a rule in its file, and a Go listener until the server stops.
func (d *Debugger) SetEnabled(listener Listener, on bool) {
	if listener.Rule == nil {
		switches := d.table.Switches(listener.Name)
		switches.Disabled = !on
		d.table.SetSwitches(listener.Name, switches)
		d.ui.Changed()
		return
	}
	spec := listener.Rule.Spec
	spec.Enabled = nil
	if !on {
		spec.Enabled = new(false)
	}
	d.saveOrReport(listener.Name, &spec)
}

// SetBreakpoint pauses the messages that reach a listener, until the entry is closed. It keeps any condition.
func (d *Debugger) SetBreakpoint(name string, on bool) {
	switches := d.table.Switches(name)
	switches.Breakpoint = on
	d.setSwitches(name, switches)
}

// SetCondition sets a breakpoint that pauses only where a jq condition is true. With "" it pauses always.
func (d *Debugger) SetCondition(name, condition string) error {
	expression, err := dispatch.CompileExpression(condition)
	if err != nil {
		return fmt.Errorf("the condition %w", err)
	}
	switches := d.table.Switches(name)
	switches.Breakpoint = true
	switches.Condition = expression
	d.setSwitches(name, switches)
	return nil
}

func conditionOf(switches dispatch.Switches) string {
	if switches.Condition == nil {
		return ""
	}
	return switches.Condition.Text
}

func (d *Debugger) setSwitches(name string, switches dispatch.Switches) {
	d.table.SetSwitches(name, switches)
	if d.remote != nil {
		d.remote.SetBreakpoint(name, switches.Breakpoint, conditionOf(switches))
	}
	d.ui.Changed()
}

// MoveBefore gives a rule the priority that runs it just before another listener.
func (d *Debugger) MoveBefore(listener, other Listener) { d.setPriority(listener, other.Priority+1) }

// MoveAfter gives a rule the priority that runs it just after another listener.
func (d *Debugger) MoveAfter(listener, other Listener) { d.setPriority(listener, other.Priority-1) }

func (d *Debugger) setPriority(listener Listener, priority int) {
	spec := listener.Rule.Spec
	spec.Priority = priority
	d.saveOrReport(listener.Name, &spec)
}

// Add adds a rule to the file.
func (d *Debugger) Add(spec rule.Spec) { d.saveOrReport("", &spec) }

// Remove removes a rule from the file.
func (d *Debugger) Remove(name string) { d.saveOrReport(name, nil) }

func (d *Debugger) saveOrReport(name string, spec *rule.Spec) {
	if err := d.Save(name, spec); err != nil {
		d.ui.Report("Could not change the listeners file", err)
	}
}

// Save writes a rule to the file, and activates it. The rule replaces the one with that name, or with "" is added.
func (d *Debugger) Save(name string, spec *rule.Spec) error {
	defer d.ui.Changed()
	text, err := files.Read(d.File.Path, files.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte(emptyListenersFile)
	} else if err != nil {
		return err
	}
	text, err = rule.Edit(d.File.Path, text, name, spec)
	if err != nil {
		return err
	}
	if err := files.WriteBytes(d.File.Path, text); err != nil {
		return err
	}
	_, err = d.File.Load()
	return err
}
