// Command client is what the official conformance suite tests: it connects to
// the URL that it is given, and uses everything that the server offers.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"mcploupe/core/client"
	"mcploupe/core/client/oauth"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
)

// scenario is what the suite hands over in MCP_CONFORMANCE_CONTEXT.
type scenario struct {
	Name     string     `json:"name"`
	ClientID string     `json:"client_id"`
	Secret   string     `json:"client_secret"`
	Key      string     `json:"private_key_pem"`
	Calls    []toolCall `json:"toolCalls"`

	IDPIssuer   string `json:"idp_issuer"`
	IDPClientID string `json:"idp_client_id"`
	IDToken     string `json:"idp_id_token"`
}

type toolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: client URL")
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, server string) error {
	var given scenario
	text := cmp.Or(os.Getenv("MCP_CONFORMANCE_CONTEXT"), "{}")
	if err := json.Unmarshal([]byte(text), &given); err != nil {
		return err
	}
	identity := oauth.Client{
		ID: given.ClientID, Secret: given.Secret, Machine: strings.Contains(given.Name, "client-credentials"),
		IDPIssuer: given.IDPIssuer, IDPClientID: given.IDPClientID, IDToken: given.IDToken,
		MetadataURL: "https://conformance-test.local/client-metadata.json", // the one that the suite's issuer knows
		RedirectURL: "http://127.0.0.1:0/callback",                         // scenarios run side by side
	}
	if given.Key != "" {
		dir, err := os.MkdirTemp("", "mcploupe-conformance")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		identity.KeyFile = filepath.Join(dir, "key.pem")
		if err := os.WriteFile(identity.KeyFile, []byte(given.Key), 0o600); err != nil {
			return err
		}
	}
	authorizer := oauth.New(oauth.Config{Server: server, Client: identity, Visit: browse})
	remote := transport.HTTP{URL: server, Authorizer: authorizer}
	c, err := client.New(schema.Implementation{Name: "mcploupe-conformance", Version: "1"}, remote,
		client.WithElicitation(acceptDefaults), client.WithSampling(sample),
		client.WithRoots(func(context.Context) ([]schema.Root, error) { return nil, nil }))
	if err != nil {
		return err
	}
	defer c.Close()
	if err := c.Connect(ctx); err != nil {
		return err
	}
	// A skill is loaded only when a user asks for it, and the scenario stands for the user.
	loadSkills := strings.Contains(os.Getenv("MCP_CONFORMANCE_SCENARIO"), "-verify-")
	return errors.Join(useTools(ctx, c, given.Calls), useResources(ctx, c), usePrompts(ctx, c), useSkills(ctx, c, loadSkills))
}

// browse takes the place of the user's browser: the suite's issuer redirects at once.
func browse(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// useTools makes the given calls, or else calls every tool.
func useTools(ctx context.Context, c *client.Client, calls []toolCall) error {
	if c.Server().Capabilities.Tools == nil {
		return nil
	}
	tools, err := c.ListTools(ctx)
	if calls == nil {
		for _, tool := range tools.Entries {
			if !tool.Dropped {
				calls = append(calls, toolCall{tool.Key, fill(tool.Value.InputSchema, tools.Entries[0].Value.InputSchema)})
			}
		}
	}
	for _, call := range calls {
		_, failure := c.CallTool(ctx, call.Name, call.Arguments)
		err = errors.Join(err, failure)
	}
	return err
}

func useResources(ctx context.Context, c *client.Client) error {
	if c.Server().Capabilities.Resources == nil {
		return nil
	}
	resources, err := c.ListResources(ctx)
	for _, resource := range resources.Entries {
		_, failure := c.ReadResource(ctx, resource.Key)
		err = errors.Join(err, failure)
	}
	return err
}

func usePrompts(ctx context.Context, c *client.Client) error {
	if c.Server().Capabilities.Prompts == nil {
		return nil
	}
	prompts, err := c.ListPrompts(ctx)
	for _, prompt := range prompts.Entries {
		_, failure := c.GetPrompt(ctx, prompt.Key, nil)
		err = errors.Join(err, failure)
	}
	return err
}

func acceptDefaults(_ context.Context, question client.Question) (schema.ElicitResult, error) {
	return schema.ElicitResult{Action: schema.ElicitAccept, Content: fill(question.RequestedSchema, nil)}, nil
}

func sample(context.Context, client.Sampling) (json.RawMessage, error) {
	return json.RawMessage(`{"role":"assistant","model":"none","content":{"type":"text","text":"An answer."}}`), nil
}

// fill gives each property of a schema its default, or else a value of its type.
// A property named "schema" gets listedSchema, which shows what the client kept of a tool's schema.
func fill(objectSchema, listedSchema json.RawMessage) json.RawMessage {
	var object struct {
		Properties map[string]struct {
			Type    string
			Default json.RawMessage
		}
	}
	_ = json.Unmarshal(objectSchema, &object) // a property that cannot be read is left out
	examples := map[string]string{"string": `"text"`, "number": "2", "integer": "2", "boolean": "true"}
	values := map[string]json.RawMessage{}
	for name, property := range object.Properties {
		if value := cmp.Or(string(property.Default), examples[property.Type]); value != "" {
			values[name] = json.RawMessage(value)
		} else if name == "schema" && listedSchema != nil {
			values[name] = listedSchema
		}
	}
	filled, _ := json.Marshal(values) // each value is JSON already
	return filled
}
