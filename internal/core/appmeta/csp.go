package appmeta

import (
	"regexp"
	"strings"
	"sync"

	"mcploupe/internal/base/rawjson"
)

// Field is a key of _meta.ui.csp.
type Field string

// The fields.
const (
	ConnectDomains  Field = "connectDomains"
	ResourceDomains Field = "resourceDomains"
	FrameDomains    Field = "frameDomains"
	BaseURIDomains  Field = "baseUriDomains"
)

// Fields lists them all.
var Fields = []Field{ConnectDomains, ResourceDomains, FrameDomains, BaseURIDomains}

// CSP has the sources that each field declares.
type CSP map[Field][]string

// Source is one value of a field.
type Source struct {
	Field Field
	Value string
}

var hostSource = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((https?|wss?)://)?(\*\.)?[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*(:(\d{1,5}|\*))?(/[\w.~%@+/-]*)?$`)
})

// AcceptableSource reports whether a source names a host, such as https://*.example.com.
// Anything else could allow every host, or add a keyword or a directive to the policy.
func AcceptableSource(source string) bool { return hostSource().MatchString(source) }

func readCSP(declared rawjson.Object) (accepted CSP, rejected []Source) {
	accepted = CSP{}
	for _, field := range Fields {
		list := declared.Get(string(field))
		if list != nil && rawjson.Kind(list) != '[' && rawjson.Kind(list) != 'n' {
			rejected = append(rejected, Source{field, string(list)})
		}
		for _, source := range rawjson.Elements(list) {
			if text := rawjson.Text(source); AcceptableSource(text) {
				accepted[field] = append(accepted[field], text)
			} else {
				rejected = append(rejected, Source{field, rawjson.Plain(source)})
			}
		}
	}
	return accepted, rejected
}

// directives is the specification's default policy, and the field that adds to each directive.
var directives = []struct {
	name, always string
	field        Field
}{
	{"script-src", "'self' 'unsafe-inline'", ResourceDomains},
	{"style-src", "'self' 'unsafe-inline'", ResourceDomains},
	{"img-src", "'self' data:", ResourceDomains},
	{"font-src", "'self'", ResourceDomains},
	{"media-src", "'self' data:", ResourceDomains},
	{"connect-src", "", ConnectDomains},
	{"frame-src", "", FrameDomains},
	{"base-uri", "'self'", BaseURIDomains},
}

// Policy returns a Content-Security-Policy that allows the declared sources and no others.
func (c CSP) Policy() string {
	policy := []string{"default-src 'none'", "object-src 'none'", "form-action 'none'"}
	for _, directive := range directives {
		sources := append(strings.Fields(directive.always), c[directive.field]...)
		if len(sources) == 0 {
			sources = []string{"'none'"}
		}
		policy = append(policy, directive.name+" "+strings.Join(sources, " "))
	}
	return strings.Join(policy, "; ")
}

// FieldFor returns the field that adds sources to a directive, such as script-src-elem, or "" if none does.
func FieldFor(name string) Field {
	for _, directive := range directives {
		if strings.HasPrefix(name, directive.name) {
			return directive.field
		}
	}
	return ""
}
