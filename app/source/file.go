package source

import (
	"mcploupe/app/connection"
	"mcploupe/app/debugger"
)

// File is a capture that was opened. Another process may still be writing it.
type File struct {
	Title, Path string
}

// Kind implements Source.
func (File) Kind() Kind { return KindFile }

// Name implements Source.
func (f File) Name() string { return f.Title }

// Line implements Source.
func (f File) Line() string { return f.Path }

// State implements Source.
func (File) State() connection.State { return Recorded }

// Status implements Source.
func (f File) Status() string { return joinStatus(f.Title, string(Recorded)) }

// Debugger implements Source.
func (File) Debugger() *debugger.Debugger { return nil }

// Close implements Source.
func (File) Close() (wait func()) { return func() {} }
