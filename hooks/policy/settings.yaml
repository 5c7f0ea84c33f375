# Settings for every repository, in the shape of .shields/config.yaml.
# A change is deployed once a reviewer has run `shield approve settings`.
#
# packs: {policy: true}
# exclude: [vendor/]
