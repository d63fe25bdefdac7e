# Runs inside Godot: writes what it makes of each imported unit to found.json.
extends SceneTree

const STEPS = 97


func descendants(node: Node) -> Array:
	var found := [node]
	for child in node.get_children():
		found += descendants(child)
	return found


func placed(node: Node) -> Transform:
	if not node is Spatial:
		return Transform()
	return placed(node.get_parent()) * node.transform


func shown(root: Node) -> Array:
	var meshes := []
	for node in descendants(root):
		if not node is MeshInstance or placed(node).basis.determinant() == 0:
			continue
		if node.get("blend_shapes/" + hidden_shape(node)) != 1.0:
			meshes.append(node)
	return meshes


func hidden_shape(node: MeshInstance) -> String:
	return node.mesh.get_blend_shape_name(0) if node.mesh.get_blend_shape_count() else ""


func play(root: Node, player: AnimationPlayer, name: String) -> Dictionary:
	var clip := player.get_animation(name)
	var steps := []
	player.play(name)
	for step in STEPS:
		player.seek(clip.length * (step + 0.5) / STEPS, true)
		var names := []
		for node in shown(root):
			names.append(node.name)
		steps.append(names)
	return {"loop": clip.loop, "seconds": clip.length, "steps": steps}


func describe(path: String) -> Dictionary:
	var root: Node = load(path).instance()
	get_root().add_child(root)
	var found := {"points": [], "hulls": [], "clips": {}, "materials": []}
	for node in shown(root):
		for point in node.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]:
			var at: Vector3 = placed(node) * point
			found.points.append([at.x, at.y, at.z])
		found.materials.append(node.mesh.surface_get_material(0).resource_path)
	for node in descendants(root):
		if node is CollisionShape and node.shape is ConvexPolygonShape:
			found.hulls.append(node.shape.points.size())
		if node is AnimationPlayer:
			for name in node.get_animation_list():
				found.clips[name] = play(root, node, name)
	root.free()
	return found


func _init() -> void:
	var found := {}
	for name in OS.get_environment("UNITS").split(","):
		found[name] = describe("res://%s.glb" % name)
	var file := File.new()
	file.open("res://found.json", File.WRITE)
	file.store_string(to_json(found))
	file.close()
	quit()
