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

// Open reads the certificates, and returns the transport. For a URL it
// also returns the authorizer, made from signIn and the target's own settings.
func (t Target) Open(signIn oauth.Config) (transport.Transport, *oauth.Authorizer, error) {
	remote, ok := t.Transport().(transport.HTTP)
	if !ok {
		return t.Transport(), nil, nil
	}
	var err error
	remote.TLS, err = t.TLS()
	if err != nil {
		return nil, nil, err
	}
	signIn.Server = t.URL
	signIn.Client = t.OAuth
	signIn.TLS = remote.TLS
	authorizer := oauth.New(signIn)
	remote.Authorizer = authorizer
	return remote, authorizer, nil
}

// TLS reads the certificates. It returns nil where there are none.
func (t Target) TLS() (*tls.Config, error) {
	if t.CACert+t.ClientCert+t.ClientKey == "" {
		return nil, nil
	}
	config := new(tls.Config)
	if t.CACert != "" {
		certificates, err := readPEM(t.CACert)
		if err != nil {
			return nil, fmt.Errorf("cannot read the CA certificate: %w", err)
		}
		// The system's CAs stay trusted, since the authorization server may have a public certificate.
		config.RootCAs, err = x509.SystemCertPool()
		if err != nil {
			config.RootCAs = x509.NewCertPool()
		}
		found := config.RootCAs.AppendCertsFromPEM(certificates)
		if !found {
			return nil, fmt.Errorf("%s holds no certificate in PEM form", t.CACert)
		}
	}
	if t.ClientCert+t.ClientKey == "" {
		return config, nil
	}
	certificate, certificateErr := readPEM(cmp.Or(t.ClientCert, t.ClientKey))
	key, keyErr := readPEM(cmp.Or(t.ClientKey, t.ClientCert))
	pair, err := tls.X509KeyPair(certificate, key)
	err = cmp.Or(certificateErr, keyErr, err)
	if err != nil {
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
			folder, _ := filepath.Abs(root) // fails only if there is no working directory
			root = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}).String()
		}
		name, _ := url.PathUnescape(path.Base(root))
		roots = append(roots, schema.Root{URI: root, Name: name})
	}
	return roots
}
