package check

import (
	"testing"

	"github.com/krmd/krmd/service/internal/tree"
)

func TestFormats(t *testing.T) {
	formats := ownFormats()
	for _, c := range []struct {
		format         string
		fitting, unfit []string
	}{
		{
			"schedule",
			[]string{"* * * * *", "0,30 */2 1-31 JAN-dec sun", "5/10 0 ? * 6", "0  0 * * *\n", "@daily", "@every 1h30m"},
			[]string{"* * * *", "0 * * * * *", "60 * * * *", "0 0 0 * *", "0 0 * * 7", "5-1 * * * *", "*/0 * * * *", "@reboot", "@every day", "TZ=UTC 0 0 * * *"},
		},
		{"time-zone", []string{"UTC", "Etc/GMT+5", "America/Argentina/Buenos_Aires", "America/Port-au-Prince"}, []string{"Local", "New York", "/UTC"}},
		{"ip", []string{"192.0.2.1", "192.000.002.001", "2001:db8::1"}, []string{"192.0.2", "192.0.2.0/24"}},
		{"cidr", []string{"192.0.2.1/24", "::/0"}, []string{"192.0.2.1", "192.0.2.0/33"}},
		{"reachable-ip", []string{"192.0.2.1"}, []string{"0.0.0.0", "127.0.0.1", "fe80::1"}},
		{"host", []string{"example.org", "*.example.org"}, []string{"*", "a.*.org", "Example.org", "example.org:80"}},
		{"search-domain", []string{".", "example.org.", "_sip.example.org"}, []string{"a..b"}},
		{"variable-name", []string{"1st", "a b", "a:b"}, []string{"a=b", "é"}},
		{"relative-path", []string{"a/b", "a..b", "..a"}, []string{"/a", "a/../b", ".."}},
		{"file-path", []string{"a/..b", ".a"}, []string{"..data"}},
		{"clean-url-path", []string{"/", "/a/", "/.well-known"}, []string{"//a", "/a/.", "/../a", "/a%2fb"}},
		{"webhook-path", []string{"/", "/a/b/"}, []string{"a", "/a//b", "/A"}},
		{"field-for-variable", []string{"status.podIP", "metadata.annotations['Example.org/a']"}, []string{"metadata.labels", "metadata.labels[a]"}},
		{"share", []string{"0%", "100%"}, []string{"101%", "5", "1.5%"}},
		{"unit-of-bytes", []string{"0", "1Mi", "1024Ki"}, []string{"2Mi", "1m"}},
		{"quota-resource", []string{"requests.hugepages-2Mi", "requests.example.org/gpu", "count/pods"}, []string{"storage", "deployments"}},
	} {
		for _, text := range c.fitting {
			if !formats[c.format].fits(tree.String(text)) {
				t.Errorf("%s refuses %q", c.format, text)
			}
		}
		for _, text := range c.unfit {
			if formats[c.format].fits(tree.String(text)) {
				t.Errorf("%s takes %q", c.format, text)
			}
		}
	}
}
