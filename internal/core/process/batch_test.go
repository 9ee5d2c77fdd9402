package process

import (
	"fmt"
	"strings"
	"testing"
)

func TestBatchLineKeepsArgumentsAsText(t *testing.T) {
	for arg, want := range map[string]string{
		`-y`:           `-y`,
		``:             `""`,
		`C:\dir\`:      `C:\dir\`,
		`C:\My Dir\`:   `"C:\My Dir\\"`,
		`a&b^c`:        `"a&b^c"`,
		`%PATH%`:       `"%%cd:~,%PATH%%cd:~,%"`,
		`{"a":"b\"" }`: `"{\"a\":\"b\\\"\" }"`,
	} {
		got, err := batchLine(`C:\Program Files\npx.cmd`, []string{arg})
		if want := `/d /e:on /v:off /s /c ""C:\Program Files\npx.cmd" ` + want + `"`; got != want || err != nil {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	}
}

func TestBatchLineRefusesWhatCannotBePassedSafely(t *testing.T) {
	for want, args := range map[string][]string{
		"the line break in argument 2": {"a", "b\necho c"},
		"the & in argument 1":          {`a"&echo b`},
		"the | in argument 3":          {`5"`, "b", "c|echo d"},
		"more than 8191 characters":    {strings.Repeat("x", maxBatchLine)},
	} {
		if _, err := batchLine("npx.cmd", args); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBatchFilesAreKnownByTheirExtension(t *testing.T) {
	for program, want := range map[string]bool{"npx.cmd": true, "RUN.BAT": true, "run.bat. ": true, "cmd.exe": false} {
		if IsBatchFile(program) != want {
			t.Errorf("%q: want %t", program, want)
		}
	}
}
