package target

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"mcploupe/core/client/oauth"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/files"
)

// Open reads the certificates, and returns the way to the server. For a URL it
// also returns the authorizer, made from signIn and the target's own settings.
func (t Target) Open(signIn oauth.Config) (transport.Transport, *oauth.Authorizer, error) {
	way, ok := t.Transport().(transport.HTTP)
	if !ok {
		return t.Transport(), nil, nil
	}
	var err error
	if way.TLS, err = t.TLS(); err != nil {
		return nil, nil, err
	}
	signIn.Server, signIn.Client, signIn.TLS = t.URL, t.OAuth, way.TLS
	authorizer := oauth.New(signIn)
	way.Authorizer = authorizer
	return way, authorizer, nil
}

// TLS reads the certificates. It returns nil where there are none.
func (t Target) TLS() (*tls.Config, error) {
	if t.CACert+t.ClientCert+t.ClientKey == "" {
		return nil, nil
	}
	config := new(tls.Config)
	if t.CACert != "" {
		authorities, err := readPEM(t.CACert)
		if err != nil {
			return nil, fmt.Errorf("cannot read the CA certificate: %w", err)
		}
		// The system's stay, since the issuer of tokens may be a public one.
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			config.RootCAs = x509.NewCertPool()
		}
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no certificate in PEM form", t.CACert)
		}
	}
	if t.ClientCert+t.ClientKey == "" {
		return config, nil
	}
	certificate, certificateErr := readPEM(cmp.Or(t.ClientCert, t.ClientKey))
	key, keyErr := readPEM(cmp.Or(t.ClientKey, t.ClientCert))
	pair, err := tls.X509KeyPair(certificate, key)
	if err = cmp.Or(certificateErr, keyErr, err); err != nil {
		return nil, fmt.Errorf("cannot use the client certificate: %w", err)
	}
	config.Certificates = []tls.Certificate{pair}
	return config, nil
}

func readPEM(path string) ([]byte, error) {
	text, err := files.Read(path, files.MaxBytes)
	return bytes.TrimPrefix(text, []byte("\uFEFF")), err
}

// ListRoots returns the roots as the protocol has them, with each folder as a file URI.
func (t Target) ListRoots() []schema.Root {
	roots := []schema.Root{}
	for _, root := range t.Roots {
		if !withScheme.MatchString(root) {
			folder, _ := filepath.Abs(root) // which fails only with no working folder
			root = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}).String()
		}
		name, _ := url.PathUnescape(path.Base(root))
		roots = append(roots, schema.Root{URI: root, Name: name})
	}
	return roots
}
