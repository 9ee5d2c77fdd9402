package document

import (
	"strings"
	"testing"
)

func TestAddingAMemberDoesNotMarkTheOneBeforeIt(t *testing.T) {
	doc, _ := Diff([]byte(`{"a":"x,"}`), []byte(`{"a":"x,","b":2}`))
	if got := string(doc.Text); strings.Contains(got, "- ") || !strings.Contains(got, `+   "b": 2`) {
		t.Errorf("the diff is\n%s", got)
	}
}
