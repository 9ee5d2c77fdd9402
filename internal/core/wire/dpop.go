package wire

import "net/http"

// Prover is an Authorizer whose tokens may be bound to a key by DPoP (RFC 9449).
type Prover interface {
	// Prove returns a fresh proof for a request that carries the token, or "" for a Bearer token.
	Prove(request *http.Request, token string) string
	// KeepNonce notes the nonce in the response to a proof, and reports whether the server asks for a retry with it.
	KeepNonce(response *http.Response) (retry bool)
}

// SetToken puts the authorizer's token on a request, and reports whether it added a DPoP proof.
func SetToken(authorizer Authorizer, request *http.Request, token string) (proved bool) {
	var proof string
	if prover, ok := authorizer.(Prover); ok {
		proof = prover.Prove(request, token)
	}
	if proof == "" {
		request.Header.Set("Authorization", "Bearer "+token)
		return false
	}
	request.Header.Set("Authorization", "DPoP "+token)
	request.Header.Set("DPoP", proof)
	return true
}

// KeepNonce is Prover.KeepNonce for any authorizer.
func KeepNonce(authorizer Authorizer, response *http.Response) (retry bool) {
	prover, ok := authorizer.(Prover)
	return ok && prover.KeepNonce(response)
}
