package mcptest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/golang-jwt/jwt/v5"
)

var errNeedsNonce = errors.New("use_dpop_nonce")

// checkProof verifies a DPoP proof, and that it is new, has the host's nonce, and has the key of the first proof.
// The caller holds p.mu.
func (p *Protected) checkProof(w http.ResponseWriter, r *http.Request, token string) error {
	proof := r.Header.Get("DPoP")
	claims := jwt.MapClaims{}
	_, err := jwt.ParseWithClaims(proof, claims, p.proofKey, jwt.WithValidMethods([]string{"ES256"}), jwt.WithIssuedAt())
	var tokenHash any
	if token != "" {
		sum := sha256.Sum256([]byte(token))
		tokenHash = base64.RawURLEncoding.EncodeToString(sum[:])
	}
	isForRequest := claims["htm"] == r.Method && claims["htu"] == "http://"+r.Host+r.URL.Path && claims["ath"] == tokenHash
	if err != nil || !isForRequest || slices.Contains(p.secrets, proof) {
		return errors.New("invalid_dpop_proof")
	}
	p.secrets = append(p.secrets, proof)
	if claims["nonce"] != r.Host {
		w.Header().Set("DPoP-Nonce", r.Host)
		return errNeedsNonce
	}
	return nil
}

func (p *Protected) proofKey(proof *jwt.Token) (any, error) {
	jwk, _ := proof.Header["jwk"].(map[string]any)
	point := []byte{4}
	for _, name := range []string{"x", "y"} {
		coordinate, _ := base64.RawURLEncoding.DecodeString(fmt.Sprint(jwk[name]))
		point = append(point, coordinate...)
	}
	if p.boundKey == nil {
		p.boundKey = point
	}
	if proof.Header["typ"] != "dpop+jwt" || jwk["d"] != nil || !slices.Equal(point, p.boundKey) {
		return nil, errors.New("wrong type or key")
	}
	return ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
}

// requireDPoP lets through the requests that have a good proof.
func (p *Protected) requireDPoP(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		token, hasToken := strings.CutPrefix(r.Header.Get("Authorization"), "DPoP ")
		err := errors.New("invalid_token")
		if hasToken {
			p.mu.Lock()
			err = p.checkProof(w, r, token)
			p.mu.Unlock()
		}
		if err != nil {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`DPoP error=%q, algs="ES256"`, err))
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.Header.Set("Authorization", "Bearer "+token)
		next.ServeHTTP(w, r)
	}
}
