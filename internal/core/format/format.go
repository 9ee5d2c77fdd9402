// Package format explains the string formats of JSON Schema.
package format

type explanation struct{ expected, example string }

var formats = map[string]explanation{
	"date":                  {"a valid date as YYYY-MM-DD", "2030-01-31"},
	"time":                  {"a valid time as hh:mm:ss with Z or an offset", "12:00:00Z"},
	"date-time":             {"a valid date and time as YYYY-MM-DDThh:mm:ss with Z or an offset", "2030-01-31T12:00:00Z"},
	"duration":              {"an ISO 8601 duration", "PT1H"},
	"period":                {"an ISO 8601 period", "2030-01-31T12:00:00Z/PT1H"},
	"email":                 {"an email address", "name@example.com"},
	"hostname":              {"a host name", "example.com"},
	"ipv4":                  {"an IPv4 address", "192.0.2.1"},
	"ipv6":                  {"an IPv6 address", "2001:db8::1"},
	"uri":                   {"a URI with a scheme", "https://example.com/"},
	"iri":                   {"an IRI with a scheme", "https://example.com/"},
	"uri-reference":         {"a URI or a relative reference", "/docs/page"},
	"iri-reference":         {"an IRI or a relative reference", "/docs/page"},
	"uri-template":          {"a URI template", "https://example.com/{id}"},
	"uuid":                  {"a UUID", "00000000-0000-4000-8000-000000000000"},
	"json-pointer":          {"a JSON Pointer", "/items/0"},
	"relative-json-pointer": {"a relative JSON Pointer", "1/name"},
	"regex":                 {"a regular expression", "^[a-z]+$"},
	"semver":                {"a semantic version", "1.2.3"},
}

// Example returns a valid value of a format, or "" for an unknown format.
func Example(name string) string { return formats[name].example }

// Expected says what a format takes, with an example.
func Expected(name string) string {
	known, ok := formats[name]
	if !ok {
		return "expected the format " + name
	}
	return "expected " + known.expected + ", such as " + known.example
}
