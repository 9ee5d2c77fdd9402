package oauth

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"mcploupe/internal/base/secret"
)

// secretField is compiled on first use, so that it does not slow the start of every command.
var secretField = sync.OnceValue(func() *regexp.Regexp {
	names := strings.Join(secret.OAuthNames, "|") + "|code|token|subject_token|assertion"
	return regexp.MustCompile(`(?:^|[?&])(?:` + names + `)=[^&#\s"]+`)
})

// mask masks the credentials in JSON, a form or a URL, remembers them, and leaves the rest as written.
func (a *Authorizer) mask(text string) string {
	var masker secret.Masker
	text = string(masker.JSON([]byte(text), secret.OAuth))
	a.learn(masker.Found...)
	return a.maskKnown(a.maskForm(text))
}

// maskJSON is mask for JSON that is only shown, whose credentials need not be remembered.
func (a *Authorizer) maskJSON(text []byte) string {
	return a.maskKnown(string(new(secret.Masker).JSON(text, secret.OAuth)))
}

// maskForm masks the credentials in a form or a query, where "code" and "token" are credentials too.
func (a *Authorizer) maskForm(text string) string {
	return secretField().ReplaceAllStringFunc(text, func(field string) string {
		name, value, _ := strings.Cut(field, "=")
		decoded, _ := url.QueryUnescape(value) // what cannot be decoded is still remembered as written
		a.learn(value, decoded)
		return name + "=" + secret.Mask
	})
}

// maskKnown masks every credential that has been seen so far.
func (a *Authorizer) maskKnown(text string) string {
	return a.config.Secrets.Text(a.secrets.Text(text))
}

// maskHeader returns a masked copy, and remembers the credential in Authorization.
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
