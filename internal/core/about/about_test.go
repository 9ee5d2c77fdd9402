package about

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestMatchesFyneApp(t *testing.T) {
	metadata, err := os.ReadFile("../../../FyneApp.toml")
	if err != nil {
		t.Fatal(err)
	}
	for key, value := range map[string]string{"Name": Name, "Version": Version} {
		if line := fmt.Sprintf("\n%s = %q", key, value); !strings.Contains(string(metadata), line) {
			t.Errorf("FyneApp.toml lacks the line %s", line)
		}
	}
}
