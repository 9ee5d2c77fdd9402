package oauth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// JWT is the readable part of a token. Its signature is neither included nor verified.
type JWT struct {
	// Name is "Access token", "ID token", "ID-JAG" or "DPoP proof".
	Name           string
	Header, Claims json.RawMessage
	// Expires is zero where the token does not say.
	Expires time.Time
	// Warning says that the token is for another audience, or is "".
	Warning string
}

type knownClaims struct {
	jwt.RegisteredClaims
	Nonce string `json:"nonce"`
}

func readClaims(token string) (claims knownClaims, ok bool) {
	_, _, err := jwt.NewParser().ParseUnverified(token, &claims)
	return claims, err == nil
}

func (c knownClaims) expired() bool { return c.ExpiresAt != nil && c.ExpiresAt.Before(time.Now()) }

// JWTs decodes those of the current tokens that are JWTs, and the latest DPoP proof. It never waits for a flow.
func (a *Authorizer) JWTs() []JWT {
	a.mu.Lock()
	g := a.grant
	latest := a.lastExchange
	proof := a.lastProof
	a.mu.Unlock()
	withID := cmp.Or(latest.grant, g)
	clientID := withID.Provider.Client.ID
	var all []JWT
	add := func(name, token, audience string, isAudience func(string) bool) {
		decoded, claims, ok := a.decodeJWT(name, token)
		if !ok {
			return
		}
		named, _ := claims.GetAudience() // an aud of the wrong type names nobody
		switch {
		case isAudience == nil || slices.ContainsFunc(named, isAudience):
		case len(named) == 0:
			decoded.Warning = "It has no aud to name " + audience + "."
		default:
			decoded.Warning = a.maskKnown(fmt.Sprintf("Its aud is %s, not %s.", strings.Join(named, ", "), audience))
		}
		all = append(all, decoded)
	}
	add("Access token", g.Tokens.Access, "this server", func(aud string) bool { return contains(aud, a.guard.server) })
	add("ID token", withID.Tokens.ID, "the client "+clientID, func(aud string) bool { return aud == clientID })
	add("ID-JAG", latest.assertion, "this server's issuer", func(aud string) bool { return sameIssuer(aud, withID.Issuer) })
	add("DPoP proof", proof, "", nil)
	return all
}

// decodeJWT keeps the claims as written, and accepts any algorithm and any type of claim.
func (a *Authorizer) decodeJWT(name, token string) (_ JWT, claims jwt.MapClaims, ok bool) {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return JWT{}, nil, false
	}
	parser := jwt.NewParser(jwt.WithPaddingAllowed())
	header, headerErr := parser.DecodeSegment(parts[0])
	payload, payloadErr := parser.DecodeSegment(parts[1])
	err := cmp.Or(headerErr, payloadErr, json.Unmarshal(payload, &claims))
	if err != nil || !json.Valid(header) {
		return JWT{}, nil, false
	}
	decoded := JWT{Name: name, Header: []byte(a.maskJSON(header)), Claims: []byte(a.maskJSON(payload))}
	if expires, err := claims.GetExpirationTime(); err == nil && expires != nil {
		decoded.Expires = expires.Time
	}
	return decoded, claims, true
}

func (a *Authorizer) forgetJWTs() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lastExchange = exchange{}
	a.lastProof = ""
}
