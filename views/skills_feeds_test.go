package views

import (
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/connection"
	"mcploupe/internal/dev/mcptest"
)

func TestSkillsAreReadAndEventsWatched(t *testing.T) {
	u := newUser(t)
	process := mcptest.SkillsAndEvents(t)
	server := apptest.Target(process)
	server.Args = process.Args
	u.app.Add(server)
	u.sees(paneSkills, paneFeeds)
	catalogs := u.page().client.Catalogs
	mcptest.Equal(t, "fetched on connecting", catalogs.Skills.Loading || catalogs.Skills.Loaded, false)

	u.jump(paneSkills)
	u.sees("Refund an order", "windows", `"1.0"`, "references/the policy.md", "1 skill")
	files := u.page().pane().(*skillsPane).files
	files.Select(1)
	u.sees("The digest and size match.", "Refunding")
	u.seesNo("# Refunding")
	files.Select(2)
	u.sees("This is a binary file", "The digest and size match.")

	u.jump(paneFeeds)
	u.sees("Counts up", "How much to add")
	u.press("Subscribe")
	u.sees("subscribed", `{"n":`)
	u.seesNo("The protocol has no")
	u.press("Unsubscribe")
	u.sees("Unsubscribed.")
	u.press("Poll")
	u.press("Resume")
	u.sees("Subscribed by poll")
	u.page().client.Connection.Disconnect()
	u.sees("The subscription ended with the connection.")

	catalogs.Events.Select(catalogs.Events.Find("webhook.only"))
	u.sees("needs a public address")

	u.page().client.Connection.Connect()
	u.ui.Until(t, "the connection", func() bool { return u.app.Current.State() == connection.Connected })
	catalogs.Events.Select(catalogs.Events.Find("troubled"))
	u.sees("Has a gap")
	u.press("Subscribe")
	u.sees("The server ended the subscription", "stream closed")
}

func TestOnlyOfferedExtensionsHaveATab(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.seesNo(paneSkills)
	u.seesNo(paneFeeds)
}
