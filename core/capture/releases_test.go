package capture

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestTheCapturesOfEachReleaseKeepEveryKey(t *testing.T) {
	recordsIn := func(path string) (records []map[string]any) {
		lines := bytes.Split(bytes.TrimSpace(must(os.ReadFile(path))), []byte("\n"))
		for _, line := range lines[1:] {
			var record map[string]any
			if err := json.Unmarshal(line, &record); err != nil {
				t.Fatal(err)
			}
			records = append(records, record)
		}
		return records
	}
	for _, name := range []string{"release-0.1.0-tap.jsonl", "release-0.1.0-traced.jsonl", "release-0.2.0-app.jsonl"} {
		path := filepath.Join("testdata", name)
		copyPath := filepath.Join(t.TempDir(), name)
		copied := opened(t, Create, copyPath)
		for _, record := range all(opened(t, Open, path)) {
			copied.Append(record)
		}
		if err := copied.Close(); err != nil {
			t.Fatal(err)
		}
		if got, want := recordsIn(copyPath), recordsIn(path); !reflect.DeepEqual(got, want) {
			t.Errorf("%s was read as\n%v\nand not as\n%v", name, got, want)
		}
	}
}
