package connection

import (
	"time"

	"mcploupe/core/client/oauth"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// Claims is a JWT as the window shows it.
type Claims struct {
	Name string
	// Summary gives the expiry. Warning says what is wrong with the token, or is "".
	Summary, Warning string
	// JSON has the header and the claims.
	JSON string
}

// Claims describes the tokens that are JWTs.
func (s *SignIn) Claims() []Claims {
	var all []Claims
	for _, token := range s.JWTs() {
		all = append(all, describeJWT(token, time.Now()))
	}
	return all
}

func describeJWT(token oauth.JWT, now time.Time) Claims {
	claims := Claims{
		Name:    token.Name,
		Summary: "The token itself is masked, and its signature is not verified.",
		Warning: token.Warning,
		JSON:    string(rawjson.Indent([]byte(`{"header":` + string(token.Header) + `,"claims":` + string(token.Claims) + `}`))),
	}
	expiry := token.Expires.Local().Format("15:04:05 on 2 Jan 2006")
	switch {
	case token.Expires.IsZero():
	case token.Expires.After(now):
		claims.Summary = "Expires at " + expiry + ". " + claims.Summary
	default:
		claims.Warning = "Expired at " + expiry + ". " + claims.Warning
	}
	claims.Warning = human.Line(claims.Warning, 300)
	return claims
}
