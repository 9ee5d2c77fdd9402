package main

import (
	"context"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/core/skill"
)

// useSkills lists the skills. With load, it also reads their files until one fails verification.
func useSkills(ctx context.Context, c *client.Client, load bool) error {
	if !c.Server().HasExtension(schema.ExtensionSkills) {
		return nil
	}
	skills, err := c.ListSkills(ctx)
	if err != nil || !load {
		return err
	}
	for _, entry := range skills.Entries {
		listed, err := skill.Parse(entry.Value)
		if err != nil {
			return err
		}
		for _, file := range listed.Files {
			if err := verifyFile(ctx, c, listed, file); err != nil {
				return err
			}
		}
	}
	return nil
}

func verifyFile(ctx context.Context, c *client.Client, listed skill.Skill, file skill.File) error {
	result, err := c.ReadResource(ctx, file.URI)
	if err != nil {
		return err
	}
	content, err := skill.Content(file.URI, result.Contents)
	if err != nil {
		return err
	}
	return listed.Verify(file, content)
}
