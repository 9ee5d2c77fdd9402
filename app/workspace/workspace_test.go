package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func save(t *testing.T, folder *Folder, server Server) {
	t.Helper()
	if err := folder.Save(server); err != nil {
		t.Fatal(err)
	}
}

func only(t *testing.T, home string) Saved {
	t.Helper()
	all, err := LoadServers(home)
	if len(all) != 1 || err != nil {
		t.Fatalf("%d servers, %v", len(all), err)
	}
	return all[0]
}

func TestVersion1OpensWhole(t *testing.T) {
	const home = "testdata/version1"
	layout, _, err := LoadLayout(home)
	mcptest.Equal(t, "the layout", fmt.Sprintf("%+v %v", layout, err),
		"{Version:1 Width:1440 Height:900 Appearance:dark Zoom:0 LogHidden:false Editor: Splits:map[log:0.5]} <nil>")

	saved := only(t, home)
	stored := mcptest.Must(os.ReadFile(saved.Folder.path))
	mcptest.Equal(t, "the server", string(rawjson.MustEncode(saved.Server)), string(rawjson.Compact(stored)))
	mcptest.Equal(t, "the arguments", saved.Items["tool add"].Arguments, "{\n  \"a\": 1,\n  \"b\": 2\n}")
	mcptest.Equal(t, "the command", saved.Target.Target("").Line(), "mcploupe-cli serve")
	mcptest.Equal(t, "the tools", len(saved.Folder.LoadList("tool")), 8)
	runs := mcptest.Must(saved.Folder.LoadRuns("tool add"))
	mcptest.Equal(t, "the request", string(runs[0].Request.Arguments), `{"a":1,"b":2}`)
	mcptest.Contains(t, string(mcptest.Must(LoadResult(saved.Folder.RunPath("tool add", runs[0].Started)))), `"text":"3"`)
}

func TestTwoCopiesKeepEachOthersChanges(t *testing.T) {
	home := t.TempDir()
	save(t, FolderOf(home, "a"), Server{Version: 1, Name: "old", Items: map[string]Item{"gone": {Arguments: "0"}}})
	first, second := only(t, home), only(t, home)
	first.Name, first.Items["x"] = "new", Item{Arguments: "1"}
	second.Pane, second.Items = "Prompts", map[string]Item{"y": {Arguments: "2"}}
	var both sync.WaitGroup
	both.Go(func() { save(t, first.Folder, first.Server) })
	both.Go(func() { save(t, second.Folder, second.Server) })
	both.Wait()
	save(t, first.Folder, first.Server)

	merged := only(t, home)
	mcptest.Equal(t, "the server", fmt.Sprint(merged.Name, merged.Pane, merged.Items), "newPromptsmap[x:{1 false } y:{2 false }]")
}

func TestUnreadableFileIsSetAsideAndHidesNoOther(t *testing.T) {
	for _, damaged := range []string{`{"version":1,"name":`, ``, `{"name":"x"}`, `{"version":1,"items":7}`} {
		home := t.TempDir()
		save(t, FolderOf(home, "good"), Server{Version: 1})
		bad := FolderOf(home, "bad")
		save(t, bad, Server{Version: 1})
		mcptest.WriteFile(t, bad.path, damaged)

		all, err := LoadServers(home)
		backup := mcptest.Must(filepath.Glob(bad.path + ".unreadable-*"))
		if len(all) != 1 || len(backup) != 1 || err == nil {
			t.Fatalf("%q: %d servers, set aside %v, %v", damaged, len(all), backup, err)
		}
		mcptest.Contains(t, err.Error(), backup[0])
		mcptest.Equal(t, "what was set aside", string(mcptest.Must(os.ReadFile(backup[0]))), damaged)
	}
}

func TestFileOfANewerReleaseIsNeverWritten(t *testing.T) {
	const newer = `{"version":2,"width":{"px":5}}`
	home := t.TempDir()
	path := mcptest.WriteFile(t, filepath.Join(home, "window.json"), newer)
	layout, document, err := LoadLayout(home)
	if !errors.Is(err, errNewer) || !errors.Is(document.Save(layout), errNewer) {
		t.Errorf("loading gave %v", err)
	}
	mcptest.Equal(t, "the file", string(mcptest.Must(os.ReadFile(path))), newer)
}

func TestHistoryKeepsTheNewest(t *testing.T) {
	folder := FolderOf(t.TempDir(), "a")
	for second := range int64(KeptRuns + 3) {
		if err := folder.SaveRun("tool ../../x", Run{Started: time.Unix(second, 0)}, []byte("{\n}")); err != nil {
			t.Fatal(err)
		}
	}
	runs := mcptest.Must(folder.LoadRuns("tool ../../x"))
	mcptest.Equal(t, "the runs", fmt.Sprint(len(runs), runs[0].Started.Unix()), "10 3")
	mcptest.Equal(t, "the result", string(mcptest.Must(LoadResult(folder.RunPath("tool ../../x", runs[0].Started)))), "{\n}")
}
