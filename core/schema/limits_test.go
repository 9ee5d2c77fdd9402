package schema

import (
	"fmt"
	"strings"
	"testing"
)

// doubling has definitions that apply the last one 2⁶⁰ times.
func doubling() string {
	var definitions string
	for i := range 60 {
		definitions += fmt.Sprintf(`"a%d":{"anyOf":[{"$ref":"#/$defs/a%d"},{"$ref":"#/$defs/a%[2]d"}]},`, i, i+1)
	}
	return definitions + `"a60":{"type":"string"}`
}

func TestValidationGivesUp(t *testing.T) {
	const tooLong = "not checked: the schema took more than"
	for _, test := range []struct{ schema, value, want string }{
		{`{"$ref":"#/$defs/a0","$defs":{` + doubling() + `}}`, `1`, tooLong},
		{`{"$ref":"inner","$defs":{"inner":{"$id":"inner","$dynamicRef":"#x","$defs":{"x":{"$dynamicAnchor":"x"}}},
			"x":{"$dynamicAnchor":"x","$ref":"#/$defs/a0"},` + doubling() + `}}`, `1`, tooLong},
		{`{"type":["array","string"],"items":{"anyOf":[{"$ref":"#"},{"$ref":"#"}]}}`, strings.Repeat("[", 40) + "1" + strings.Repeat("]", 40), tooLong},
		{`{"minimum":1}`, `1e9999999`, "not checked: the schema could not be applied, because a number has an exponent past the limit of one million"},
	} {
		validator, err := Compile([]byte(test.schema))
		if err != nil {
			t.Fatal(err)
		}
		if got := validator.Validate([]byte(test.value)); len(got) != 1 || !got[0].Unchecked || !strings.HasPrefix(got[0].Message, test.want) {
			t.Errorf("%.40s: got %v", test.schema, got)
		}
		if got := validator.Validate([]byte(`"text"`)); got != nil {
			t.Errorf("%.40s: the next value got %v", test.schema, got)
		}
	}
}

func TestLargeValuesAreStillChecked(t *testing.T) {
	validator, err := Compile([]byte(`{"$schema":"http://json-schema.org/draft-07/schema#","items":{"format":"date"}}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := validator.Validate([]byte("[" + strings.Repeat("1,", baseSteps) + `"soon"]`)); len(got) != 1 || got[0].Path != fmt.Sprint("/", baseSteps) {
		t.Errorf("got %v", got)
	}
}

func TestSchemasPastALimitAreRefused(t *testing.T) {
	for schema, want := range map[string]string{
		`{"allOf":[` + strings.Repeat("{},", maxParts) + `true]}`: "limit of 10000",
		`{"multipleOf":1e9999999}`:                                "exponent past the limit of one million",
	} {
		if _, err := Compile([]byte(schema)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: error = %v", schema, err)
		}
	}
}

func TestTooManyValuesAreNotRead(t *testing.T) {
	many := "[" + strings.Repeat("0,", maxValues) + "0]"
	if _, err := Compile([]byte(`{"enum":` + many + `}`)); err == nil || !strings.Contains(err.Error(), "limit of 2000000") {
		t.Errorf("got %v", err)
	}
	validator, err := Compile([]byte(`{}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := validator.Validate([]byte(many)); len(got) != 1 || !got[0].Unchecked {
		t.Errorf("got %v", got)
	}
}
