package views

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/core/client/oauth"
	"mcploupe/views/widget"
)

const (
	tabOAuthClient = "Client"
	tabProvider    = "Enterprise identity provider"
)

// withProviderOptions puts the identity provider's options on a second page beside the client's.
func (w *window) withProviderOptions(client *oauth.Client, clientPage fyne.CanvasObject) fyne.CanvasObject {
	pages := map[string]fyne.CanvasObject{tabOAuthClient: clientPage, tabProvider: providerOptions(client)}
	slot := widget.Slot()
	slot.Add(clientPage)
	var tabs *widget.Tabs
	tabs = widget.NewTabs(func() { w.replace(slot, pages[tabs.Current()]) }, tabOAuthClient, tabProvider)
	return widget.Column(10, tabs, slot)
}

func providerOptions(client *oauth.Client) fyne.CanvasObject {
	return widget.Column(10,
		container.NewGridWithColumns(2,
			labelled("Issuer URL", "", boundEntry(&client.IDPIssuer, "https://…")),
			labelled("ID token", "instead of the browser", boundSecret(&client.IDToken))),
		container.NewGridWithColumns(2,
			labelled("Client ID at the provider", "", boundEntry(&client.IDPClientID, "")),
			labelled("Client secret at the provider", "", boundSecret(&client.IDPSecret))),
		paragraph("With an issuer URL, you sign in at your organization's identity provider, which grants access "+
			"to the server. Under Client, enter the client that the server's own issuer knows."),
	)
}
