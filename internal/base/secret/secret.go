// Package secret recognizes credentials and keeps them out of what is stored or shown.
package secret

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Mask replaces a credential.
const Mask = "[masked]"

var secretName = regexp.MustCompile(`(?i)authorization|cookie|secret|passw(or)?d|passphrase|credential|signature` +
	`|token([^si]|$)|(api|access|private)[-_]?key|(^|[-_])(key|auth|auth_header|pass|pat|sig|jwt|dsn)$`)

// pagingName matches the tokens that mark a place in a list. A variable such as PAGE_TOKEN may well be a credential.
var pagingName = regexp.MustCompile(`^((?i:next|prev|previous|start|starting|end|last|page|paging|pagination` +
	`|continuation|continue|cursor|resume|sync|delta|skip)_?)+[Tt]oken$`)

// IsName reports whether a header, variable, flag or query key usually holds a credential.
func IsName(name string) bool { return secretName.MatchString(name) && !pagingName.MatchString(name) }

// Masker masks the credentials in headers, URLs, command lines and JSON, and collects them.
type Masker struct {
	// Found lists the credentials that were masked.
	Found []string
	// AsWritten keeps the percent-decoded form of a URL's credential out of Found.
	AsWritten bool
}

// Value masks the whole value if its name suggests a credential, and otherwise masks it as a URL.
func (m *Masker) Value(name, value string) string {
	if value == "" || !IsName(name) {
		return m.URL(value)
	}
	return m.credential(name, value)
}

// credential masks a value. The scheme of an Authorization header stays, since it tells the kind of credential.
func (m *Masker) credential(name, value string) string {
	scheme, credential, hasScheme := strings.Cut(value, " ")
	if hasScheme && strings.HasSuffix(strings.ToLower(name), "authorization") {
		m.Found = append(m.Found, credential)
		return scheme + " " + Mask
	}
	m.Found = append(m.Found, value)
	return Mask
}

var (
	userInfo   = regexp.MustCompile(`://([^/?#@:\s]*:)?([^/?#\s]+)@`)
	queryValue = regexp.MustCompile(`[?&]([^=&#\s]+)=([^&#\s]+)`)
)

// URL masks the password and secret query values of a URL, leaving the rest as written.
func (m *Masker) URL(address string) string {
	if !strings.Contains(address, "://") && !strings.HasPrefix(address, "/") {
		return address
	}
	address = userInfo.ReplaceAllStringFunc(address, func(match string) string {
		parts := userInfo.FindStringSubmatch(match)
		m.foundEscaped(parts[2])
		return "://" + parts[1] + Mask + "@"
	})
	return queryValue.ReplaceAllStringFunc(address, func(match string) string {
		parts := queryValue.FindStringSubmatch(match)
		if !IsName(parts[1]) {
			return match
		}
		m.foundEscaped(parts[2])
		return strings.TrimSuffix(match, parts[2]) + Mask
	})
}

func (m *Masker) foundEscaped(value string) {
	m.Found = append(m.Found, value)
	if plain, err := url.QueryUnescape(value); err == nil && plain != value && !m.AsWritten {
		m.Found = append(m.Found, plain)
	}
}

// Header returns a masked copy.
func (m *Masker) Header(header http.Header) http.Header {
	masked := header.Clone()
	for name, values := range masked {
		for i, value := range values {
			if value != "" && strings.EqualFold(name, "DPoP") { // as a flag or variable, that name is only a switch
				values[i] = m.credential(name, value)
			} else {
				values[i] = m.Value(name, value)
			}
		}
	}
	return masked
}

var namedWord = regexp.MustCompile(`(?s)^([\w.-]+)(=|: +)(.*)$`)

// Words returns a masked copy of a command's arguments or of KEY=VALUE pairs.
// It knows --token X, --token=X, TOKEN=X, "Authorization: X" and URLs.
func (m *Masker) Words(words []string) []string {
	masked := slices.Clone(words)
	for i, word := range words {
		if i > 0 && isSecretFlag(words[i-1]) && !strings.HasPrefix(word, "-") {
			masked[i] = m.Value(words[i-1], word)
		} else {
			masked[i] = m.word(word)
		}
	}
	return masked
}

// isSecretFlag reports whether the word after this one is a credential.
func isSecretFlag(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && IsName(word)
}

func (m *Masker) word(word string) string {
	parts := namedWord.FindStringSubmatch(word)
	switch {
	case parts == nil:
		return m.URL(word)
	case IsName(parts[1]):
		return parts[1] + parts[2] + m.Value(parts[1], parts[3])
	case strings.HasPrefix(parts[3], "Bearer "): // a header's value, kept in a variable of any name
		return parts[1] + parts[2] + m.credential("authorization", parts[3])
	}
	return parts[1] + parts[2] + m.word(parts[3])
}
