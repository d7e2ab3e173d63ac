//! The built-in classes of instructions and kernels. Expected traits are those of AMD's ISA manuals.

use rpc_model::pack::Pack;
use rpc_model::pack::classes::ControlFlow;
use rpc_query::classes::{InstructionSet, InstructionTraits, KernelClasses};

const INSTRUCTIONS: &str = include_str!("../../../../arch-packs/amdgpu/instructions.yaml");
const KERNEL_NAMES: &str = include_str!("../../../../arch-packs/amdgpu/kernel_names.yaml");

/// The built-in classes, under those of a child.
fn pack(child: &str) -> Pack {
    let parse = |files: &[&str]| {
        let files: Vec<_> = files.iter().chain(&["name: p"]).map(|text| ("pack.yaml", *text)).collect();
        rpc_pack::parse_files(&files).unwrap().pack
    };
    rpc_pack::flatten([parse(&[INSTRUCTIONS, KERNEL_NAMES]), parse(&[child])]).unwrap()
}

fn on(arch: Option<&str>) -> impl Fn(&str) -> InstructionTraits {
    let known = InstructionSet::new(&pack("").instructions, arch).unwrap();
    move |text| known.traits_of(text)
}

#[test]
fn each_instruction_has_the_kind_of_its_unit() {
    let traits = on(None);
    for (text, kind) in [
        ("v_mfma_f32_16x16x4_f32 a[0:3], v1, v2, a[0:3]", "MATRIX"),
        ("  v_add_f32 v0, v1, v2 // 000000001600: 02000501", "VALU"),
        ("scratch_load_dword v1, off, s0", "FLAT"),
        ("tbuffer_load_format_x v1", "TEX"),
        ("ds_read_b32 v4, v0", "LDS"),
        ("s_load_dword s1, s[4:5], 0x0", "SCALAR"),
        ("s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", "MESSAGE"),
        ("s_swap_pc_i64 s[30:31], s[0:1]", "JUMP"),
        ("s_waitcnt vmcnt(0)", "OTHER"),
    ] {
        assert_eq!(traits(text).kind.as_deref(), Some(kind), "{text}");
    }
    assert_eq!(traits("exp mrt0 v0").kind, None);
}

#[test]
fn a_store_counts_with_the_loads_only_before_rdna() {
    let store = "global_store_dword v0, v1, off";
    assert_eq!(
        [None, Some("gfx90a"), Some("gfx1151")].map(|arch| on(arch)(store).raises),
        [["vector"], ["vector"], ["store"]]
    );
}

#[test]
fn an_atomic_counts_as_a_load_only_if_it_returns_a_value() {
    let traits = on(Some("gfx1201"));
    assert_eq!(traits("global_atomic_add_u32 v0, v1, s[0:1]").raises, ["store"]);
    assert_eq!(traits("global_atomic_add_u32 v2, v0, v1, s[0:1] th:TH_ATOMIC_RETURN").raises, ["vector"]);
    assert_eq!(traits("flat_atomic_add_u32 v2, v[0:1], v2 glc").raises, ["vector", "lds_and_scalar", "lds"]);
    assert!(traits("global_prefetch_b8 v0, s[0:1]").raises.is_empty());
}

#[test]
fn a_wait_gives_each_of_its_counters_in_the_syntax_of_every_generation() {
    let traits = on(None);
    for (text, expected) in [
        ("s_waitcnt vmcnt(3) expcnt(0) lgkmcnt(1)", "vector 3, lds_and_scalar 1"),
        ("s_waitcnt_vscnt null, 0x2", "store 2"),
        ("s_wait_loadcnt 0x1f", "vector 31"),
        ("s_wait_loadcnt_dscnt 0x102", "vector 1, lds 2"),
        ("s_wait_kmcnt 0x0", "scalar 0"),
        ("s_waitcnt_depctr 0xfff", ""),
    ] {
        let waits = traits(text).waits.into_iter().map(|wait| format!("{} {}", wait.counter, wait.spared));
        assert_eq!(waits.collect::<Vec<_>>().join(", "), expected, "{text}");
    }
}

#[test]
fn a_branch_counts_signed_words_from_the_next_instruction() {
    let traits = on(None);
    let flow = |text| (traits(text).flow, traits(text).target_distance);
    assert_eq!(flow("s_cbranch_scc1 65532"), (ControlFlow::Branch, Some(4 - 4 * 4)));
    assert_eq!(flow("s_branch 2 // <k+0x40>"), (ControlFlow::Jump, Some(4 + 4 * 2)));
    assert_eq!(flow("s_branch .LBB0_1"), (ControlFlow::Jump, None));
    assert_eq!(flow("s_endpgm"), (ControlFlow::Exit, None));
}

#[test]
fn a_childs_class_decides_only_the_traits_that_it_gives() {
    let child = pack("instructions: {wide: {match: _b128, kind: WIDE, properties: {bytes: 16}}}");
    let traits = InstructionSet::new(&child.instructions, None).unwrap().traits_of("global_load_b128 v[0:3], v4");
    assert_eq!((traits.kind.as_deref(), traits.raises), (Some("WIDE"), vec!["vector".to_owned()]));
    assert_eq!((traits.properties[0].name.as_str(), traits.properties[0].value.as_str()), ("bytes", "16"));
}

#[test]
fn the_runtimes_and_rccls_kernels_have_an_owner_and_an_applications_has_none() {
    let known = KernelClasses::new(&pack("").kernel_names).unwrap();
    for (name, family, owner) in [
        ("__amd_rocclr_copyBuffer", Some("runtime"), Some("the runtime")),
        ("ncclDevKernel_Generic_4(ncclDevKernelArgsStorage<4096ul>)", Some("communication"), Some("RCCL")),
        ("my_RCCL_reduce", Some("communication"), None),
        ("saxpy", None, None),
    ] {
        let traits = known.traits_of(name);
        assert_eq!((traits.family.as_deref(), traits.owner.as_deref()), (family, owner), "{name}");
    }
}
