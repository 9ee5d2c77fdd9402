package suite

import (
	"os"
	"testing"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestTheCallsOfEachReleaseKeepEveryKey(t *testing.T) {
	for _, path := range []string{"testdata/release-0.1.0.json", "testdata/release-0.2.0.json"} {
		stored := rawjson.Members(rawjson.Compact(mcptest.Must(os.ReadFile(path))))
		file := mcptest.Must(Load(path))
		mcptest.Equal(t, "the server of "+path, string(file.Server), string(stored.Get("server")))
		mcptest.Equal(t, "the calls of "+path, string(rawjson.MustEncode(file.Calls)), string(stored.Get("calls")))
	}
}
