package target

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
)

const authorization = "Authorization"

var bearerPrefix = regexp.MustCompile(`(?i)^(authorization:\s*)?bearer\s+`)

// splitBearer takes the token of an "Authorization: Bearer" header out of the headers.
func splitBearer(header http.Header) (token string, others http.Header) {
	for name, values := range header {
		if strings.EqualFold(name, authorization) && len(values) == 1 && bearerPrefix.MatchString(values[0]) {
			others = header.Clone()
			delete(others, name)
			return bearerPrefix.ReplaceAllString(values[0], ""), others
		}
	}
	return "", header
}

// addBearer is the reverse of splitBearer. The token may have been pasted with its scheme.
func addBearer(header http.Header, token string) error {
	token = bearerPrefix.ReplaceAllString(strings.TrimSpace(token), "")
	if token == "" {
		return nil
	}
	if header.Get(authorization) != "" {
		return errors.New("there is both a bearer token and an Authorization header: remove one of them")
	}
	header.Set(authorization, "Bearer "+token)
	return nil
}
