package schema

import (
	"strconv"
	"strings"
	"testing"

	"mcploupe/internal/core/format"
)

func TestAFormatErrorSaysWhatIsExpectedWithAValidExample(t *testing.T) {
	names := "date time date-time duration period email hostname ipv4 ipv6 uri iri uri-reference iri-reference " +
		"uri-template uuid json-pointer relative-json-pointer semver"
	for name := range strings.FieldsSeq(names) {
		validator, err := Compile([]byte(`{"$schema":"http://json-schema.org/draft-07/schema#","format":"` + name + `"}`))
		if err != nil {
			t.Fatal(err)
		}
		example := format.Example(name)
		found := validator.Validate([]byte(`"%zz \\{"`))
		if len(found) != 1 || !strings.HasPrefix(found[0].Message, "expected ") || !strings.HasSuffix(found[0].Message, "such as "+example) {
			t.Errorf("a bad %s gave %v", name, found)
		}
		if found := validator.Validate([]byte(strconv.Quote(example))); found != nil {
			t.Errorf("the example of %s gave %v", name, found)
		}
	}
}
