project('example', 'c')

trowel = dependency('trowel')
plugin = ['-fplugin=' + trowel.get_variable('plugin')]
if not meson.get_compiler('c').compiles('', args: plugin, name: 'Trowel plugin')
  plugin = []
endif
executable('kernel', 'kernel.c', dependencies: trowel, c_args: plugin, link_args: plugin)
