package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"mcploupe/internal/base/human"
)

// The methods by which a client authenticates at the token endpoint.
const (
	methodNone  = "none"
	methodBasic = "client_secret_basic"
	methodPost  = "client_secret_post"
	methodKey   = "private_key_jwt"
)

const hintOwnClient = "Register a client with the issuer by hand and enter its client ID, " +
	"or add your own Authorization header."

const hintPortTaken = "Stop the program that uses the port, or set another redirect URI that the client is registered with."

// identify chooses or registers the client. Unless listener is nil, it also starts listening for the redirect.
func (a *Authorizer) identify(ctx context.Context, found discovery, listener *callback, scope string) (client identity, err error) {
	err = a.step(stepClient, func(s *step) (summary string, err error) {
		client, summary, err = a.knownClient(s, found)
		if err != nil || listener == nil {
			return summary, err
		}
		s.hint = hintPortTaken
		if err := listener.listen(a.config.Client.RedirectURL, client.ID == "" || client.dynamic()); err != nil {
			return "", err
		}
		registrationFits := client.Redirect == listener.address && covers(client.Scope, scope)
		if client.ID != "" && (!client.dynamic() || registrationFits) {
			return summary, nil
		}
		client, err = register(ctx, s, found, listener.address, scope)
		return "Registered as " + client.ID, err
	})
	return client, err
}

// knownClient returns the configured or stored client, or the zero identity if one has to be registered.
func (a *Authorizer) knownClient(s *step, found discovery) (_ identity, summary string, _ error) {
	given := a.config.Client
	stored := a.grant
	issuer := found.issuer
	client := identity{ID: given.ID, Secret: given.Secret, Machine: given.Machine}
	if given.KeyFile != "" {
		client.KeyFile, _ = filepath.Abs(given.KeyFile) // on failure it is "", which counts as no key
	}
	client.Method = chooseMethod(client, issuer.TokenEndpointAuthMethodsSupported)
	s.hint = "Check the client's settings."
	switch {
	case given.ID != "" && stored.Client.ID == given.ID && stored.Issuer != issuer.Issuer:
		s.hint = "Use a client of the new issuer. If this client is registered there too, sign out and sign in again."
		return client, "", fmt.Errorf("the client %q belongs to the issuer %s, but the server now names %s",
			given.ID, stored.Issuer, issuer.Issuer)
	case given.Machine && (given.ID == "" && given.MetadataURL == "" || client.Method == methodNone):
		return client, "", errors.New("client credentials need a client ID, and a secret or a key file")
	case given.ID == "" && given.Secret != "":
		return client, "", errors.New("a client secret needs a client ID")
	case given.ID != "":
		if client.Method == methodNone && stored.Client.ID == given.ID {
			client = stored.Client
		}
		return client, "Using the given client " + given.ID, nil
	case given.MetadataURL != "" && (issuer.ClientIDMetadataDocumentSupported || given.Machine || given.enterprise()):
		address, err := url.Parse(given.MetadataURL)
		if err != nil || address.Scheme != "https" || len(address.Path) < 2 {
			return client, "", fmt.Errorf("the client's metadata URL %q must be https and have a path", given.MetadataURL)
		}
		client.ID = given.MetadataURL
		return client, "Using the client ID metadata document " + client.ID, nil
	case given.enterprise():
		return client, "", errors.New("enterprise-managed authorization needs a client ID that the server's issuer knows")
	case stored.Issuer == issuer.Issuer && stored.Client.ID != "" && !stored.Client.Machine:
		return stored.Client, "Using the stored client " + stored.Client.ID, nil
	}
	return identity{}, "", nil
}

func chooseMethod(client identity, offered []string) string {
	switch {
	case client.KeyFile != "":
		return methodKey
	case client.Secret == "":
		return methodNone
	case slices.Contains(offered, methodPost) && !slices.Contains(offered, methodBasic):
		return methodPost
	}
	return methodBasic
}

func register(ctx context.Context, s *step, found discovery, redirect, scope string) (identity, error) {
	s.hint = hintOwnClient
	if found.issuer.RegistrationEndpoint == "" {
		if found.issuer.ClientIDMetadataDocumentSupported {
			s.hint += " This issuer also takes the URL of a client ID metadata document."
		}
		return identity{}, fmt.Errorf("the issuer %s has no registration endpoint", found.issuer.Issuer)
	}
	offered := found.issuer.TokenEndpointAuthMethodsSupported
	method := methodNone
	for _, preferred := range []string{methodPost, methodNone, methodBasic} {
		if slices.Contains(offered, preferred) {
			method = preferred
			break
		}
	}
	request, err := json.Marshal(&oauthex.ClientRegistrationMetadata{
		ClientName:              "MCP Loupe",
		ApplicationType:         "native",
		RedirectURIs:            []string{redirect},
		Scope:                   scope,
		GrantTypes:              []string{"authorization_code", "refresh_token"},
		ResponseTypes:           []string{"code"},
		TokenEndpointAuthMethod: method,
	})
	if err != nil {
		return identity{}, err
	}
	header := http.Header{"Content-Type": {"application/json"}}
	status, body, err := s.send(ctx, http.MethodPost, found.issuer.RegistrationEndpoint, header, string(request))
	switch {
	case err != nil:
		return identity{}, err
	case status/100 != 2 && found.guessed:
		return identity{}, fmt.Errorf("the server publishes no OAuth metadata, and /register answered %s",
			human.Status(status))
	case status/100 != 2:
		return identity{}, refusedBy(status, body)
	}
	var answer struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
		Method string `json:"token_endpoint_auth_method"`
	}
	if err := json.Unmarshal(body, &answer); err != nil || answer.ID == "" {
		return identity{}, errors.New("the registration response has no client_id")
	}
	client := identity{ID: answer.ID, Secret: answer.Secret, Method: answer.Method, Redirect: redirect, Scope: scope}
	canUseMethod := slices.Contains(offered, method) && (method == methodNone || client.Secret != "")
	if client.Method == "" && canUseMethod {
		client.Method = method
	}
	client.Method = cmp.Or(client.Method, chooseMethod(client, offered))
	return client, nil
}
