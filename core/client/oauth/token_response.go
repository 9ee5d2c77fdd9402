package oauth

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	"mcploupe/internal/base/rawjson"
)

// issuedToken is what a token endpoint gave.
type issuedToken struct {
	access, refresh, scope string
	// bound is set for a DPoP token.
	bound bool
	// lifetime is 0 where the issuer did not say.
	lifetime time.Duration
}

// readToken reads a token response by its content, whatever its Content-Type says.
func (s *step) readToken(status int, body []byte) (issuedToken, error) {
	fields, isJSON := tokenFields(body)
	token := issuedToken{
		access:  fields.Text("access_token"),
		refresh: fields.Text("refresh_token"),
		scope:   fields.Text("scope"),
	}
	s.learn(token.access, token.refresh)
	tokenType := cmp.Or(fields.Text("token_type"), "Bearer")
	token.bound = strings.EqualFold(tokenType, "DPoP")
	err := tokenError("the issuer", status, fields)
	switch {
	case err != nil:
		return token, err
	case token.access == "":
		return token, errors.New("the token response has no access_token")
	case !token.bound && !strings.EqualFold(tokenType, "Bearer"):
		return token, fmt.Errorf("the token is of the type %q, not Bearer", tokenType)
	}
	if !isJSON || s.mediaType != "application/json" {
		s.warn("The token response is not JSON sent as application/json.")
	}
	token.lifetime = s.readLifetime(fields.Get("expires_in"))
	return token, nil
}

// tokenError returns the refusal in a token response, or nil.
func tokenError(sender string, status int, fields rawjson.Object) error {
	code := fields.Text("error")
	if status/100 == 2 && code == "" {
		return nil
	}
	return &issuerError{Code: code, Description: fields.Text("error_description"), status: status, sender: sender}
}

// tokenFields reads a JSON object, or else a form, which older issuers send.
func tokenFields(body []byte) (fields rawjson.Object, isJSON bool) {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	if rawjson.Kind(body) == '{' {
		return rawjson.Members(body), true
	}
	form, _ := url.ParseQuery(string(body)) // the fields that can be read are enough
	for name := range form {
		fields = append(fields, rawjson.Member{Name: name, Value: rawjson.Quote(form.Get(name))})
	}
	return fields, false
}

func (s *step) readLifetime(expiresIn rawjson.Value) time.Duration {
	if expiresIn == nil || rawjson.Kind(expiresIn) == 'n' {
		return 0
	}
	seconds, err := strconv.ParseFloat(rawjson.Plain(expiresIn), 64)
	if err != nil || math.IsNaN(seconds) {
		s.warn("The token's expires_in is not a number, so the token is used until the server refuses it.")
		return 0
	}
	if bytes.ContainsAny(expiresIn, `".eE`) {
		s.warn("The token's expires_in is not written as an integer.")
	}
	seconds = min(max(seconds, -1), math.MaxInt32)
	return time.Duration(seconds * float64(time.Second))
}
