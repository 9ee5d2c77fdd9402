package oauth

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"mcploupe/internal/base/secret"
)

const secretNames = `access_token|refresh_token|id_token|registration_access_token|client_secret|client_assertion|code_verifier`

// They are compiled on first use, to spare every command's start.
var (
	secretMember = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)("(?:` + secretNames + `)"\s*:\s*")((?:[^"\\]|\\.)+)`)
	})
	secretField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`((?:^|[?&])(?:` + secretNames + `|code|token)=)([^&#\s"]+)`)
	})
)

// mask hides and learns the credentials in JSON, a form or an address, and leaves the rest as written.
func (a *Authorizer) mask(text string) string {
	var found []string
	hide := func(pattern *regexp.Regexp, decode func(string) (string, error)) {
		text = pattern.ReplaceAllStringFunc(text, func(match string) string {
			parts := pattern.FindStringSubmatch(match)
			plain, _ := decode(parts[2]) // what cannot be decoded is still known as written
			found = append(found, parts[2], plain)
			return parts[1] + secret.Mask
		})
	}
	hide(secretMember(), func(escaped string) (plain string, err error) {
		err = json.Unmarshal([]byte(`"`+escaped+`"`), &plain)
		return plain, err
	})
	hide(secretField(), url.QueryUnescape)
	a.learn(found...)
	return a.config.Secrets.Text(a.secrets.Text(text))
}

func (a *Authorizer) maskHeader(header http.Header) (_ http.Header, changed bool) {
	var masker secret.Masker
	masked := masker.Header(header)
	if _, credential, ok := strings.Cut(header.Get("Authorization"), " "); ok {
		a.learn(credential)
	}
	for name, values := range masked {
		for i, value := range values {
			values[i] = a.mask(value)
			changed = changed || values[i] != header[name][i]
		}
	}
	return masked, changed
}
