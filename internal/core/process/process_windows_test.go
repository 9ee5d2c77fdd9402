package process

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

const roleVariable = "PROCESS_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "print":
		_ = json.NewEncoder(os.Stdout).Encode(os.Args[1:])
		os.Exit(3)
	case "parent":
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), roleVariable+"=sleep")
		child.Stdout = os.Stdout
		_ = child.Run()
	case "sleep":
		fmt.Println("ready")
		time.Sleep(10 * time.Minute)
	default:
		m.Run()
	}
}

// wrapper writes a batch file that passes its arguments to the test binary, as npx.cmd does to node.exe.
func wrapper(t *testing.T, name string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "Program Files (x86)")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte("@\""+self(t)+"\" %*\r\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func underWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func wantArguments(t *testing.T, spec Spec) {
	t.Helper()
	spec.Env = append(spec.Env, roleVariable+"=print")
	child := start(t, spec)
	defer child.Stop(0)
	printed := output(t, child)
	var got []string
	if err := json.Unmarshal([]byte(printed), &got); err != nil || !slices.Equal(got, spec.Args) {
		t.Errorf("passed %q, and got %s", spec.Args, printed)
	}
	if child.ShellStatus() != 3 {
		t.Errorf("got the status %d", child.ShellStatus())
	}
}

func TestAProgramGetsItsArgumentsAsGiven(t *testing.T) {
	wantArguments(t, Spec{Command: self(t), Args: []string{"a b", "", `"&"`, "%OS%", `C:\My Dir\`, "a\nb"}})
}

func TestABatchFileGetsItsArgumentsAsGiven(t *testing.T) {
	for name, args := range map[string][]string{
		"spaces":    {"-y", `C:\My Dir\`, "", "a b"},
		"operators": {"a&echo", "http://h/?a=1&b=2", "a|b", "<a>", "(a)"},
		"carets":    {"server@^1.2", "^"},
		"quotes":    {`{"a":"b c"}`, "a&b", `5"`},
		"a percent": {"100%"},
		"variables": {"%OS%", "!OS!", "a%20b%20c"},
	} {
		t.Run(name, func(t *testing.T) {
			if underWine() && strings.Contains(args[0], "%") {
				t.Skip("Wine's cmd.exe expands a line more than once, so no percent sign passes it")
			}
			wantArguments(t, Spec{Command: wrapper(t, "server.bat"), Args: args})
		})
	}
}

func TestABatchFileIsFoundInPathHoweverThatIsSpelled(t *testing.T) {
	script := wrapper(t, "npx.cmd")
	spec := Spec{Command: "npx", Args: []string{"a"}, Env: []string{"Path=" + filepath.Dir(script)}}
	wantArguments(t, spec)

	spec.Args = []string{`"&echo a`}
	if _, err := Start(t.Context(), spec); !strings.Contains(fmt.Sprint(err), "npx.cmd is a batch file") {
		t.Errorf("got %v", err)
	}
}

func TestStopAndSignalEndTheWholeJob(t *testing.T) {
	script := wrapper(t, "server.cmd")
	for _, signalled := range []bool{false, true} {
		child := start(t, Spec{Command: script, Env: []string{roleVariable + "=parent"}})
		if child.Path() != script {
			t.Errorf("got the path %s", child.Path())
		}
		if _, err := bufio.NewReader(child.Stdout).ReadString('\n'); err != nil {
			t.Fatal(err)
		}
		if signalled {
			child.Signal(syscall.SIGINT)
			<-child.Exited()
		}
		child.Stop(0)
		if _, err := io.ReadAll(child.Stdout); err != nil { // returns only once the grandchild has ended too
			t.Error(err)
		}
	}
}
