package workspace

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestTheSettingsOfEachReleaseKeepEveryKey(t *testing.T) {
	withSortedKeys := func(text []byte) string {
		var value any
		if err := json.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		return string(mcptest.Must(json.Marshal(value)))
	}
	stored := func(path string) string { return withSortedKeys(mcptest.Must(os.ReadFile(path))) }
	for home, count := range map[string]int{"testdata/release-0.1.0": 4, "testdata/release-0.2.0": 1} {
		layout, _, err := LoadLayout(home)
		if err != nil {
			t.Fatal(err)
		}
		mcptest.Equal(t, "the layout", withSortedKeys(rawjson.MustEncode(layout)), stored(filepath.Join(home, "window.json")))

		servers := mcptest.Must(LoadServers(home))
		mcptest.Equal(t, "the servers in "+home, len(servers), count)
		for _, saved := range servers {
			mcptest.Equal(t, saved.Name, withSortedKeys(rawjson.MustEncode(saved.Server)), stored(saved.Folder.path))
		}
	}
}
