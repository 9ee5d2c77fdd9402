package profile

import (
	"context"

	"mcploupe/app/change"
	"mcploupe/app/listing"
	"mcploupe/app/problem"
	"mcploupe/core/client"
	"mcploupe/internal/base/rawjson"
)

// Compare returns how the catalog that a client with a profile gets differs from the default client's. Both are connected.
func Compare(ctx context.Context, byDefault, withProfile *client.Client) ([]change.Change, error) {
	acrossEras := byDefault.Server().Revision.Stateless() != withProfile.Server().Revision.Stateless()
	before, err := catalogOf(ctx, byDefault, acrossEras)
	if err != nil {
		return nil, err
	}
	after, err := catalogOf(ctx, withProfile, acrossEras)
	if err != nil {
		return nil, err
	}
	return change.Catalogs(before, after), nil
}

func catalogOf(ctx context.Context, connected *client.Client, acrossEras bool) (entries []change.Entry, err error) {
	offered := connected.Server().Capabilities
	var kinds []listing.Kind
	if offered.Tools != nil {
		kinds = append(kinds, listing.Tool)
	}
	if offered.Resources != nil {
		kinds = append(kinds, listing.Resource, listing.Template)
	}
	if offered.Prompts != nil {
		kinds = append(kinds, listing.Prompt)
	}
	for _, kind := range kinds {
		list, err := listing.Fetch(ctx, connected, kind)
		hasNoTemplates := kind == listing.Template && problem.IsUnknownMethod(err)
		if err != nil && !hasNoTemplates {
			return nil, err
		}
		for _, definition := range list.Entries {
			raw := definition.Raw
			if acrossEras {
				raw = rawjson.Members(raw).With("execution", nil).Raw() // only 2025-11-25 has it
			}
			entries = append(entries, change.Entry{Kind: change.Kind(kind), Key: definition.Key, Raw: raw})
		}
	}
	return entries, nil
}
