package process

import (
	"io"
	"testing"
)

func start(t *testing.T, spec Spec) *Child {
	t.Helper()
	child, err := Start(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { closeAll(child.Stdin, child.Stdout, child.Stderr) })
	return child
}

// output reads stdout until every process that has it open has ended.
func output(t *testing.T, child *Child) string {
	t.Helper()
	text, err := io.ReadAll(child.Stdout)
	if err != nil {
		t.Fatal(err)
	}
	<-child.Exited()
	return string(text)
}
