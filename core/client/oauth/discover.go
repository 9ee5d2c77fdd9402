package oauth

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// discovery is what a server and its issuer say about themselves.
type discovery struct {
	resource string
	scopes   []string
	issuer   oauthex.AuthServerMeta
	// guessed is set if there was no metadata, and the endpoints are the defaults of 2025-03-26.
	guessed bool
	// dpop is set if tokens are to be bound to a key.
	dpop bool
}

var errNoMetadata = errors.New("no metadata was found")

func (a *Authorizer) discover(ctx context.Context) (discovery, error) {
	found := discovery{resource: a.guard.server.String(), dpop: a.config.Client.DPoP || a.dpopOnly}
	var issuer string
	err := a.step(stepResource, func(s *step) (string, error) {
		s.hint = "Check the server's protected resource metadata (RFC 9728), or add your own Authorization header."
		metadata, err := a.findResource(ctx, s)
		if errors.Is(err, errNoMetadata) && a.challenge["resource_metadata"] == "" {
			return "No metadata was found, so the server is treated as its own issuer, as in 2025-03-26", nil
		}
		if err != nil {
			return "", err
		}
		found.resource = metadata.matched
		found.scopes = metadata.ScopesSupported
		found.dpop = found.dpop || string(metadata.DPoPRequired) == "true"
		issuer = metadata.AuthorizationServers[0]
		for _, listed := range metadata.AuthorizationServers {
			if listed != "" && sameIssuer(listed, a.grant.Issuer) {
				issuer = listed
			}
		}
		return "The issuer for " + found.resource + " is " + issuer, nil
	})
	if err != nil {
		return found, err
	}
	err = a.step(stepIssuer, func(s *step) (string, error) {
		s.hint = "Check the issuer's metadata (RFC 8414), and the issuer that the server names."
		own := originOf(a.guard.server)
		err := findIssuer(ctx, s, cmp.Or(issuer, own), &found.issuer)
		switch named := found.issuer.Issuer; {
		case issuer == "" && errors.Is(err, errNoMetadata):
			found.guessed = true
			found.issuer = oauthex.AuthServerMeta{
				Issuer: own, AuthorizationEndpoint: own + "/authorize", TokenEndpoint: own + "/token",
				RegistrationEndpoint: own + "/register", CodeChallengeMethodsSupported: []string{"S256"},
			}
			return "No metadata was found, so the default endpoints of 2025-03-26 are tried", nil
		case err != nil:
			return "", err
		case issuer == "" && strings.HasPrefix(named+"/", own+"/"):
		case issuer == "" || !sameIssuer(named, issuer):
			return "", fmt.Errorf("the metadata of the issuer %q names another, %q", cmp.Or(issuer, own), named)
		case named != issuer:
			s.warn(fmt.Sprintf("The server names the issuer %q, and its metadata %q. They differ by a trailing slash.",
				issuer, named))
		}
		usesBrowser := !a.config.Client.Machine && !a.config.Client.enterprise()
		return "Tokens come from " + found.issuer.TokenEndpoint, s.checkIssuer(ctx, found.issuer, usesBrowser)
	})
	return found, err
}

// sameIssuer allows one difference: an empty path is the same as "/".
func sameIssuer(a, b string) bool {
	hasNoPath := func(issuer string) bool { return strings.Count(issuer, "/") == 2 }
	return a == b || hasNoPath(a) && a+"/" == b || hasNoPath(b) && b+"/" == a
}

// resourceMetadata is the part of RFC 9728's document that is used.
type resourceMetadata struct {
	// Resource should be a string, but some servers send an array.
	Resource             rawjson.Value `json:"resource"`
	AuthorizationServers []string      `json:"authorization_servers"`
	ScopesSupported      []string      `json:"scopes_supported"`
	DPoPRequired         rawjson.Value `json:"dpop_bound_access_tokens_required"`
	// matched is the resource that covers the server.
	matched string
}

// match returns the most specific resource that covers the server, or "".
func (m resourceMetadata) match(server *url.URL) (best string) {
	for _, candidate := range append(rawjson.Elements(m.Resource), m.Resource) {
		if resource := rawjson.Text(candidate); len(resource) > len(best) && contains(resource, server) {
			best = resource
		}
	}
	return best
}

func (a *Authorizer) findResource(ctx context.Context, s *step) (metadata resourceMetadata, err error) {
	server := a.guard.server
	root := originOf(server) + "/.well-known/oauth-protected-resource"
	urls := slices.Compact([]string{root + strings.TrimSuffix(server.EscapedPath(), "/"), root})
	if path := server.EscapedPath(); len(path) > 1 && strings.HasSuffix(path, "/") {
		urls = slices.Insert(urls, 1, root+path)
	}
	if named := a.challenge["resource_metadata"]; named != "" {
		urls = []string{named}
	}
	metadata, err = firstDocument[resourceMetadata](ctx, s, urls)
	metadata.matched = metadata.match(server)
	switch {
	case err != nil:
	case metadata.Resource == nil:
		err = errors.New("the metadata names no resource")
	case metadata.matched == "":
		err = fmt.Errorf("the metadata is for the resource %s, not for %s", metadata.Resource, server)
	case len(metadata.AuthorizationServers) == 0 || metadata.AuthorizationServers[0] == "":
		err = errors.New("the metadata names no issuer in authorization_servers")
	case rawjson.Kind(metadata.Resource) == '[':
		s.warn("The metadata's resource is an array, but RFC 9728 requires one string.")
	}
	return metadata, err
}

func findIssuer(ctx context.Context, s *step, issuer string, metadata *oauthex.AuthServerMeta) error {
	address, err := url.Parse(issuer)
	if err != nil || address.Host == "" {
		return fmt.Errorf("the issuer %q is not a URL", issuer)
	}
	origin := originOf(address)
	path := strings.TrimSuffix(address.EscapedPath(), "/")
	*metadata, err = firstDocument[oauthex.AuthServerMeta](ctx, s, slices.Compact([]string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	}))
	return err
}

func (s *step) checkIssuer(ctx context.Context, issuer oauthex.AuthServerMeta, usesBrowser bool) error {
	switch {
	case issuer.TokenEndpoint == "":
		return errors.New("the issuer's metadata has no token_endpoint")
	case !usesBrowser:
		return nil
	case issuer.AuthorizationEndpoint == "":
		return errors.New("the issuer's metadata has no authorization_endpoint")
	case issuer.CodeChallengeMethodsSupported == nil:
		s.warn("The issuer's metadata has no code_challenge_methods_supported. S256 is used, but the issuer may ignore it.")
	case !slices.Contains(issuer.CodeChallengeMethodsSupported, "S256"):
		return errors.New("the issuer does not offer PKCE: S256 is not in code_challenge_methods_supported")
	}
	// The browser opens this URL, so the guard's dialer never sees it.
	address, err := url.Parse(issuer.AuthorizationEndpoint)
	if err != nil {
		return fmt.Errorf("the authorization_endpoint %q is not a URL", issuer.AuthorizationEndpoint)
	}
	return s.guard.checkIndirect(ctx, address)
}

// firstDocument returns the first JSON object that the URLs serve. It skips anything else, such as a web page.
func firstDocument[T any](ctx context.Context, s *step, urls []string) (document T, err error) {
	var answers []string
	cause := errNoMetadata
	for _, address := range urls {
		status, body, err := s.send(ctx, http.MethodGet, address, nil, "")
		if err != nil {
			return document, err
		}
		answer := human.Status(status)
		body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
		if status == http.StatusOK {
			if bytes.HasPrefix(body, []byte("{")) {
				if err := rawjson.Decode(body, &document); err != nil {
					return document, fmt.Errorf("the metadata at %s cannot be read: %w", address, err)
				}
				return document, nil
			}
			answer += " with no JSON object"
		}
		if status >= http.StatusInternalServerError {
			cause = errors.New("the metadata could not be fetched")
		}
		answers = append(answers, address+" answered "+answer)
	}
	return document, fmt.Errorf("%w: %s", cause, strings.Join(answers, "; "))
}

func originOf(address *url.URL) string { return address.Scheme + "://" + address.Host }

// contains reports whether a resource is the server, or a path above it.
func contains(resource string, server *url.URL) bool {
	address, err := url.Parse(resource)
	if err != nil {
		return false
	}
	plain := func(u *url.URL) string {
		port := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
		return strings.TrimSuffix(strings.ToLower(originOf(u)), port) + strings.TrimSuffix(u.EscapedPath(), "/") + "/"
	}
	return strings.HasPrefix(plain(server), plain(address))
}
