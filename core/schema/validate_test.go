package schema

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestValidate(t *testing.T) {
	validator, err := Compile([]byte(`{"required":["a/b"],"properties":{
		"limit":{"anyOf":[{"type":"null"},{"type":"integer","maximum":100}]},"code":{"pattern":"^(?!x)"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	const want = "[/a~1b: required, but missing /limit: above the maximum of 100]"
	if got := fmt.Sprint(validator.Validate([]byte(`{"limit":250,"code":"x"}`))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestReferencesNeverLeaveTheSchema(t *testing.T) {
	path := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(path, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Compile([]byte(`{"$ref":"file://` + filepath.ToSlash(path) + `"}`)); err == nil {
		t.Error("the file was read")
	}
}

func TestUnionBlamesTheBranchThatWasMeant(t *testing.T) {
	validator, err := Compile([]byte(`{"oneOf":[{"properties":{"by":{"const":"id"}},"required":["id"]},{"properties":{"by":{"const":"name"}},"required":["name"]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if violations := validator.Validate([]byte(`{"by":"name"}`)); len(violations) != 1 || violations[0].Path != "/name" {
		t.Errorf("got %+v", violations)
	}
}
