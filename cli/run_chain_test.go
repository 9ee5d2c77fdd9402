package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestRunPassesAnIDAlongOnTheMemoryServer(t *testing.T) {
	path, _ := savedCalls(t, `
		{"name":"create","tool":"create_entities",
		 "arguments":{"entities":[{"name":null,"entityType":"order","observations":[]},{"name":"other","entityType":"x","observations":[]}]},
		 "with":".entities[0].name = \"order-\" + $run","bind":{"id":".structuredContent.entities[0].name"}},
		{"name":"search","tool":"search_nodes","with":".query = $id","expect":["[.structuredContent.entities[].name] == [$id]"]},
		{"name":"delete","tool":"delete_entities","with":".entityNames = [$id]"}`)
	memory := filepath.Join(t.TempDir(), "memory.jsonl")
	server := mcptest.NPM(t, "mcp-server-memory").Command
	got := execute(t.Context(), "run", path, "--var", "run=7", "--env", "MEMORY_FILE_PATH="+memory, "--", server)
	mcptest.Contains(t, got.stdout, "3 passed, 0 failed")
	left := string(mcptest.Must(os.ReadFile(memory)))
	if strings.Contains(left, "order-7") || !strings.Contains(left, "other") {
		t.Errorf("the server has %s", left)
	}
}

func TestRunKeepsTypesAndNeverExpandsArguments(t *testing.T) {
	path, _ := savedCalls(t, `
		{"name":"a","tool":"typed","arguments":{"big":9007199254740993,"price":1.10,"none":null},
		 "bind":{"big":".structuredContent.big","price":".structuredContent.price","none":".structuredContent.none"},"expect":["$price == 1.1"]},
		{"name":"b","tool":"echo","arguments":{"z":"$big {{big}}","y":2.50},"with":".a = [$big, $price, $none, $text]",
		 "expect":[".content[0].text == \"{\\\"z\\\":\\\"$big {{big}}\\\",\\\"y\\\":2.50,\\\"a\\\":[9007199254740993,1.10,null,\\\"1=2\\\"]}\""]}`)
	mcptest.Contains(t, against(t, old, "run", path, "--var", "text=1=2").stdout, "2 passed, 0 failed")
}

func TestRunRefusesAnUnknownVariableBeforeStartingTheServer(t *testing.T) {
	path, _ := savedCalls(t, `{"name":"a","tool":"t","bind":{"id":".id"}},{"name":"b","tool":"t","with":".id = $id","expect":[". == $typo"]}`)
	for flags, want := range map[string]string{
		"--retries 0":           `the call "b" uses the unknown variable $typo: pass --var typo=VALUE`,
		"--var typo=1 --only b": `run the call "a", which binds it`,
		"--var typo":            "write NAME=VALUE",
		"--var a-b=1":           "not a variable name",
	} {
		args := append([]string{"run", path}, strings.Fields(flags+" -- no-such-program")...)
		got := execute(t.Context(), args...)
		got.want(t, 2, "")
		mcptest.Contains(t, got.stderr, want)
	}
}

func TestRunSaysWhyAChainBroke(t *testing.T) {
	path, _ := savedCalls(t, `
		{"name":"first","tool":"fail","bind":{"id":".id"}},
		{"name":"second","tool":"exit","with":".id = $id"},
		{"name":"typo","tool":"echo","bind":{"a":".contnet","b":"1, 2"}},
		{"name":"scalar","tool":"exit","with":"$token"},
		{"name":"compared","tool":"echo","expect":["1 == $n"]}`)
	got := against(t, old, "run", path, "--var", "id=stale", "--var", "token=sesame-open-sesame", "--var", "n=2")
	mcptest.Equal(t, "the status", got.status, 1)
	mcptest.Contains(t, got.stdout, `the call "first" failed before it bound $id`, "nothing at that path", "gave several values",
		"with: $token\n    expected: an object", `expected: "2"`, "0 passed, 5 failed")
	mcptest.Equal(t, "a call was sent, or the token shown", strings.Contains(got.stdout, "ledger") || strings.Contains(got.stdout, "sesame"), false)
}
