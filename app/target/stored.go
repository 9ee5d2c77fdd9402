package target

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"time"

	"mcploupe/core/client/oauth"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// Stored is a Target as JSON, with its credentials masked.
type Stored struct {
	Demo      bool    `json:"demo,omitzero"`
	Listeners string  `json:"listeners,omitzero"`
	Origin    *Origin `json:"origin,omitzero"`

	URL        string          `json:"url,omitzero"`
	Header     http.Header     `json:"headers,omitempty"`
	Style      transport.Style `json:"transport,omitzero"`
	CACert     string          `json:"caCert,omitzero"`
	ClientCert string          `json:"clientCert,omitzero"`
	ClientKey  string          `json:"clientKey,omitzero"`
	OAuth      storedClient    `json:"oauth,omitzero"`

	Command string   `json:"command,omitzero"`
	Args    []string `json:"args,omitempty"`
	Env     []string `json:"env,omitempty"`
	Dir     string   `json:"cwd,omitzero"`
	Trace   bool     `json:"trace,omitzero"`

	Profile          Profile         `json:"profile,omitzero"`
	Roots            []string        `json:"roots,omitempty"`
	Revision         schema.Revision `json:"revision,omitzero"`
	TimeoutNs        int64           `json:"timeoutNs,omitzero"`
	ConnectTimeoutNs int64           `json:"connectTimeoutNs,omitzero"`
	Retries          int             `json:"retries"`
	MaxMessage       int             `json:"maxMessage,omitzero"`
}

type storedClient struct {
	ID          string `json:"clientId,omitzero"`
	Secret      string `json:"clientSecret,omitzero"`
	KeyFile     string `json:"keyFile,omitzero"`
	MetadataURL string `json:"metadataUrl,omitzero"`
	Scope       string `json:"scope,omitzero"`
	RedirectURL string `json:"redirectUrl,omitzero"`
	Machine     bool   `json:"machine,omitzero"`
	DPoP        bool   `json:"dpop,omitzero"`
	IDPIssuer   string `json:"idpIssuer,omitzero"`
	IDPClientID string `json:"idpClientId,omitzero"`
	IDPSecret   string `json:"idpClientSecret,omitzero"`
	IDToken     string `json:"idToken,omitzero"`
}

// privatePart is what the keyring holds of a target.
type privatePart struct {
	Version     int               `json:"version"`
	Credentials map[string]string `json:"credentials"`
}

const privateVersion = 1

// Store splits the target into what a file may hold and text for the keyring,
// which is "" if there are no credentials.
func (t Target) Store() (public Stored, private string) {
	credentials := map[string]string{}
	t = t.withCredentials(func(name, value string) string {
		if value != secret.Mask {
			credentials[name] = value
		}
		return secret.Mask
	})
	if len(credentials) > 0 {
		private = string(rawjson.MustEncode(privatePart{privateVersion, credentials}))
	}
	if t.Origin != nil {
		origin := *t.Origin
		origin.Inputs = slices.Clone(origin.Inputs)
		for i, input := range origin.Inputs {
			if origin.variable(input.Name).Secret {
				origin.Inputs[i].Default = ""
			}
		}
		t.Origin = &origin
	}
	return Stored{
		Demo: t.Demo, Listeners: t.Listeners, Origin: t.Origin, URL: t.URL, Header: t.Header, Style: t.Style,
		CACert: t.CACert, ClientCert: t.ClientCert, ClientKey: t.ClientKey, OAuth: storedClient(t.OAuth),
		Command: t.Command, Args: t.Args, Env: t.Env, Dir: t.Dir, Trace: t.Trace, Roots: t.Roots, Revision: t.Revision,
		TimeoutNs: int64(t.Timeout), ConnectTimeoutNs: int64(t.ConnectTimeout),
		Retries: t.Retries, MaxMessage: t.MaxMessage, Profile: t.Profile,
	}, private
}

// Target is the reverse of Store. A mask that private has nothing for stays, and Resolve asks for it.
func (s Stored) Target(private string) Target {
	var secrets privatePart
	if err := rawjson.Decode([]byte(private), &secrets); err != nil || secrets.Version != privateVersion {
		secrets.Credentials = nil
	}
	defaults := Default()
	masked := Target{
		Demo: s.Demo, Listeners: s.Listeners, Origin: s.Origin, URL: s.URL, Header: s.Header, Style: s.Style,
		CACert: s.CACert, ClientCert: s.ClientCert, ClientKey: s.ClientKey, OAuth: oauth.Client(s.OAuth),
		Command: s.Command, Args: s.Args, Env: s.Env, Dir: s.Dir, Trace: s.Trace, Roots: s.Roots, Revision: s.Revision,
		Timeout:        cmp.Or(time.Duration(s.TimeoutNs), defaults.Timeout),
		ConnectTimeout: cmp.Or(time.Duration(s.ConnectTimeoutNs), defaults.ConnectTimeout),
		Retries:        s.Retries,
		Profile:        s.Profile,
		MaxMessage:     cmp.Or(min(max(s.MaxMessage, 0), MaxMessageLimit), defaults.MaxMessage),
	}
	return masked.withMasksFilled(func(name string) string { return cmp.Or(secrets.Credentials[name], secret.Mask) })
}

// Fingerprint is a hash of all that decides what is run or contacted, as written.
func (t Target) Fingerprint() string {
	var origin Origin
	if t.Origin != nil {
		origin = *t.Origin
	}
	parts := [][]string{{t.Command, t.Dir, t.URL, origin.Folder, origin.EnvFile}, t.Args, t.Env, HeaderLines(t.Header)}
	// Only then, so that approvals stored without this part stay valid.
	if required := t.RequiredArgs(); len(required) != len(t.Args) {
		parts = append(parts, required)
	}
	if t.OAuth.IDPIssuer != "" {
		parts = append(parts, []string{"idp", t.OAuth.IDPIssuer})
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
