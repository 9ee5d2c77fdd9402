package profile

import (
	"context"

	"mcploupe/app/change"
	"mcploupe/app/listing"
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
	for _, kind := range listing.CatalogKinds {
		list, err := listing.FetchOffered(ctx, connected, kind)
		if err != nil {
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
