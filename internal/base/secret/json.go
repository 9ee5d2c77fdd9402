package secret

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"mcploupe/internal/base/rawjson"
)

// Policy says which strings in JSON are credentials.
type Policy struct {
	// isSecret reports whether a member of that name holds a credential.
	isSecret func(name string) bool
	// nested also masks URLs and JSON inside the other strings.
	nested bool
	// containersOnly leaves alone a text that does not begin as an object or an array.
	containersOnly bool
}

var (
	// ToolArguments masks the credentials among a tool's arguments, so that the rest can be saved.
	ToolArguments = Policy{isSecret: isSecretArgument, nested: true}
	// Messages masks the credentials in an MCP message that is being exported.
	Messages = Policy{isSecret: isSecretMember, nested: true, containersOnly: true}
	// OAuth masks the tokens and client secrets in an OAuth request or response.
	OAuth = Policy{isSecret: isOAuthName}
)

// isSecretArgument leaves out "key", which in a tool's arguments is mostly the key of a map or a ticket.
func isSecretArgument(name string) bool { return IsName(name) && !strings.EqualFold(name, "key") }

// metadataName matches names such as "token_endpoint", which describe a credential but do not hold one.
var metadataName = regexp.MustCompile(`(?i)progressToken$|(endpoint|type|method|url|uri)$`)

func isSecretMember(name string) bool {
	return isSecretArgument(name) && !metadataName.MatchString(name)
}

// OAuthNames lists the members and form fields that OAuth defines as credentials.
var OAuthNames = []string{
	"access_token", "refresh_token", "id_token", "registration_access_token",
	"client_secret", "client_assertion", "code_verifier",
}

func isOAuthName(name string) bool { return slices.Contains(OAuthNames, strings.ToLower(name)) }

// JSON masks the strings that the policy selects, and leaves every other byte as written.
// The text may be invalid or cut short. It is copied only if something is masked.
func (m *Masker) JSON(text []byte, policy Policy) []byte {
	if kind := rawjson.Kind(text); policy.containersOnly && kind != '{' && kind != '[' {
		return text
	}
	var masked []byte
	copied := 0
	for value := range stringValues(text) {
		replacement, changed := m.maskString(value, policy)
		if changed {
			// In broken JSON, two strings can share a quote.
			masked = append(masked, text[min(copied, value.start):value.start]...)
			masked = append(masked, replacement...)
			copied = value.start + len(value.literal)
		}
	}
	if masked == nil {
		return text
	}
	return append(masked, text[copied:]...)
}

// maskString returns the literal that replaces a string value.
func (m *Masker) maskString(value stringValue, policy Policy) (replacement []byte, changed bool) {
	isSecret := value.name != "" && policy.isSecret(value.name)
	if !isSecret && !policy.nested {
		return nil, false
	}
	text := value.text()
	masked := text
	switch {
	case text == "":
	case isSecret:
		if written := string(value.content()); written != text {
			m.Found = append(m.Found, written)
		}
		masked = m.credential(value.name, text)
	case rawjson.Valid([]byte(text)):
		masked = string(m.JSON([]byte(text), policy))
	case strings.Contains(text, "://"):
		masked = m.URL(text)
	}
	if masked == text {
		return nil, false
	}
	replacement = rawjson.Quote(masked)
	if !value.closed {
		replacement = bytes.TrimSuffix(replacement, []byte(`"`))
	}
	return replacement, true
}
