package app

import (
	"testing"

	"mcploupe/app/home"
	"mcploupe/internal/dev/mcptest"
)

func TestAReplayIsNamedApartFromTheRecordedServer(t *testing.T) {
	a := New(home.Dir(t.TempDir()), mcptest.NewUIThread().Post)
	t.Cleanup(a.Close)
	a.ShowLocal()
	server := a.replayServer(a.Current)
	mcptest.Equal(t, "name", server.Name, "Replay of Local server")
	mcptest.Equal(t, "keeps its name on connecting", server.Renamed, true)
}
